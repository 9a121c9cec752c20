import type { CorpusFile } from "../core/files.js";
import { grammarOf, languageOf } from "../outline/languages.js";
import { outlineVersion } from "../outline/version.js";
import { UTF8 } from "../text/decode.js";
import type { FileRecord } from "../workspace/file-set.js";
import { codeVersion } from "./code-versions.js";

/** A text file, and how it is to be analysed. */
export interface Source {
  path: string;
  file: CorpusFile;
  record: FileRecord;
  encoding: string;
  grammar: string | undefined;
  /** All that its outline depends on. Files that differ only in path share it. */
  key: string;
  /** The same for what the search index holds of it. */
  searchKey: string;
}

/** Undefined unless it is text. `languages` limits parsing to those it names, unless it is empty. */
export function sourceOf(record: FileRecord, languages: readonly string[]): Source | undefined {
  const { path, hash, size, encoding } = record;
  if (encoding === null) return undefined;
  const language = languageOf(path);
  const grammar = languages.length === 0 || languages.includes(language) ? grammarOf(path) : undefined;
  const file: CorpusFile = { repo: "", path, hash, size, language };
  if (encoding !== UTF8) file.encoding = encoding;
  // Joined, since a concatenation would stay a tree of its parts until it is first hashed.
  const searchKey = [
    hash,
    grammar ?? "text",
    outlineVersion(grammar),
    codeVersion("text"),
    codeVersion("terms"),
  ].join(" ");
  return {
    path,
    file,
    record,
    encoding,
    grammar,
    key: searchKey.slice(0, searchKey.lastIndexOf(" ")),
    searchKey,
  };
}

/** One source for each key. */
export function distinct(sources: Iterable<Source>): Source[] {
  const byKey = new Map<string, Source>();
  for (const source of sources) byKey.set(source.key, source);
  return [...byKey.values()];
}
