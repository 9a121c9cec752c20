import type { FromFolder } from "../../core/current-folder.js";
import type { CorpusFile } from "../../core/files.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";

/** A text, and the file that it was taken from. */
export interface Quotation {
  text: string;
  file: CorpusFile;
}

export interface PackageTable {
  text: string;
  /** The folders of the table's rows. */
  folders: string[];
  /** The unredacted texts that the table quotes. */
  quotations: Quotation[];
}

export interface TableStyle extends FromFolder {
  tokenizer: Tokenizer;
  /** Redacts secrets. Call it before shortening a text, since a cut could disguise a secret. */
  clean(text: string): string;
}
