import type { CorpusFile } from "../core/corpus.js";
import { grammarOf, languageOf } from "../outline/languages.js";
import { outlineVersion } from "../outline/version.js";
import { UTF8 } from "../text/decode.js";
import type { FileRecord } from "../workspace/file-set.js";
import { termsVersion, textVersion } from "./code-versions.js";

/** A text file, and how it is to be analysed. */
export interface Source {
  file: CorpusFile;
  record: FileRecord;
  encoding: string;
  grammar: string | undefined;
  /** All that its outline depends on. Files that differ only in path share it. */
  key: string;
  /** The same for what the search index holds of it. */
  searchKey: string;
}

/** `languages` limits parsing to those it names, unless it is empty. */
export function sourcesOf(records: readonly FileRecord[], languages: readonly string[]): Map<string, Source> {
  const sources = new Map<string, Source>();
  for (const record of records) {
    const { path, hash, size, encoding } = record;
    if (encoding === null) continue;
    const language = languageOf(path);
    const grammar = languages.length === 0 || languages.includes(language) ? grammarOf(path) : undefined;
    const file: CorpusFile = { repo: "", path, hash, size, language };
    if (encoding !== UTF8) file.encoding = encoding;
    const key = `${hash} ${grammar ?? "text"} ${outlineVersion(grammar)} ${textVersion()}`;
    sources.set(path, { file, record, encoding, grammar, key, searchKey: `${key} ${termsVersion()}` });
  }
  return sources;
}

/** One source for each key. */
export function distinct(sources: Iterable<Source>): Source[] {
  return [...new Map(Array.from(sources, (source) => [source.key, source])).values()];
}
