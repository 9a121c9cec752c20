import type { CorpusFile } from "../core/files.js";
import { hash32 } from "../core/hash.js";
import { descriptorOf, grammarOf, languageOf } from "../outline/languages.js";
import { outlineVersion } from "../outline/version.js";
import type { DocumentKey } from "../snapshot/documents.js";
import { UTF8 } from "../text/decode.js";
import { isNotebook } from "../text/notebook.js";
import type { FileRecord } from "../workspace/file-set.js";
import { hashWordOf } from "../workspace/record-columns.js";
import { codeVersion } from "./code-versions.js";

/** A text file, and how it is to be analysed. One is made only for a file that is about to be read. */
export interface Source {
  path: string;
  file: CorpusFile;
  record: FileRecord;
  encoding: string;
  grammar: string | undefined;
  /** All that its outline depends on. Files that differ only in path share it. */
  key: string;
}

/** Undefined unless it is text. `languages` limits parsing to those that it names, unless it is empty. */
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
  return [hashWordOf(record, 0), hashWordOf(record, 1) ^ readingHashOf(record, grammar)];
}

/** What `documentKey` mixes into a hash. */
export function readingHashOf(record: FileRecord, grammar: string | undefined): number {
  return hash32(readingOf(record, grammar));
}

/** How the bytes are read. In another encoding they are another text. */
function readingOf({ encoding }: FileRecord, grammar = "text"): string {
  return encoding === UTF8 ? grammar : `${grammar} ${encoding}`;
}

/** A text file as queries see it. Few are asked for their hash, so that stays in the record's columns until then. */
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
    // As a small integer, it needs no object of its own. No text file is too large for that.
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

/** Whether its outline can hold names. That of a data file has chunks alone. */
export function isLinked({ path, file, grammar }: Source): boolean {
  return grammar !== undefined && grammarOf(path, file.language) !== undefined;
}

/** One source for each key. */
export function distinct(sources: Iterable<Source>): Source[] {
  const byKey = new Map<string, Source>();
  for (const source of sources) byKey.set(source.key, source);
  return [...byKey.values()];
}
