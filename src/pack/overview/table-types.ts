import type { CorpusFile } from "../../core/files.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";

/** A text, and the file that it was taken from. */
export interface Quotation {
  text: string;
  file: CorpusFile;
}

export interface PackageTable {
  text: string;
  /** Those of its rows. */
  folders: string[];
  /** What it quotes, as that stands in the files. */
  quotations: Quotation[];
}

export interface TableStyle {
  tokenizer: Tokenizer;
  /** Hides secrets. It runs before any cut, which could disguise one. */
  clean(text: string): string;
}
