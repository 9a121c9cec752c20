import type { CorpusFile } from "../core/files.js";
import { descriptorOf, grammarOf, languageOf } from "../outline/languages.js";
import { outlineVersion } from "../outline/version.js";
import { type DocumentKey, documentKey } from "../snapshot/documents.js";
import { UTF8 } from "../text/decode.js";
import { isNotebook } from "../text/notebook.js";
import type { FileRecord } from "../workspace/file-set.js";
import { codeVersion } from "./code-versions.js";

/** A text file, and how it is to be analysed. A `Source` is created only for a file that is about to be read. */
export interface Source {
  path: string;
  file: CorpusFile;
  record: FileRecord;
  encoding: string;
  grammar: string | undefined;
  /** The cache key of the outline, which covers all its inputs. Files that differ only in path share it. */
  key: string;
}

/** Returns undefined for a file that is not text. A non-empty `languages` limits parsing to those languages. */
export function sourceOf(record: FileRecord, languages: readonly string[]): Source | undefined {
  return record.encoding === null ? undefined : describeSource(record, new TextFile(record), languages);
}

export function describeSource(record: FileRecord, file: CorpusFile, languages: readonly string[]): Source {
  const grammar = grammarFor(file, languages);
  const key = [record.hash, readingOf(record, grammar), outlineVersion(grammar), codeVersion("text")].join(
    " ",
  );
  return { path: file.path, file, record, encoding: file.encoding ?? UTF8, grammar, key };
}

export function documentKeyOf(record: FileRecord, grammar: string | undefined): DocumentKey {
  return documentKey(record.hash, readingOf(record, grammar));
}

/** Names the grammar and encoding. The same bytes in another encoding are a different text. */
function readingOf({ encoding }: FileRecord, grammar = "text"): string {
  return encoding === UTF8 ? grammar : `${grammar} ${encoding}`;
}

/** A text file as queries see it. The hash is seldom needed, so it is read from the record only on demand. */
export class TextFile implements CorpusFile {
  readonly repo = "";
  readonly path: string;
  readonly size: number;
  readonly language: string;
  readonly encoding: string | undefined;
  readonly #record: FileRecord;

  constructor(record: FileRecord, language = languageFor(record)) {
    const { encoding } = record;
    this.path = record.path;
    // V8 stores a small integer inline, without a heap object. No text file is too large for one.
    this.size = record.size | 0;
    this.language = language;
    this.encoding = encoding === null || encoding === UTF8 ? undefined : encoding;
    this.#record = record;
  }

  get hash(): string {
    return this.#record.hash;
  }

  get record(): FileRecord {
    return this.#record;
  }
}

function languageFor({ path, statedLanguage, declaredLanguage }: FileRecord): string {
  const named = statedLanguage ?? languageOf(path);
  return named === "text" && !statedLanguage ? (declaredLanguage ?? named) : named;
}

export function grammarFor({ path, language }: CorpusFile, languages: readonly string[]): string | undefined {
  // As plain text, a notebook would show its outputs.
  const isParsed = languages.length === 0 || languages.includes(language) || isNotebook(path);
  return isParsed ? descriptorOf(path, language)?.name : undefined;
}

/** Whether a file takes part in linking. A data file does not, since its outline has only chunks. */
export function isLinked({ path, file, grammar }: Source): boolean {
  return grammar !== undefined && grammarOf(path, file.language) !== undefined;
}

/** One source for each key. */
export function distinct(sources: Iterable<Source>): Source[] {
  const byKey = new Map<string, Source>();
  for (const source of sources) byKey.set(source.key, source);
  return [...byKey.values()];
}
