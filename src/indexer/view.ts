import { required } from "../core/collections.js";
import { deriveInSteps, isDerived, mapList } from "../core/derived.js";
import type { CorpusFile, FileRef } from "../core/files.js";
import { findPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import { FileTable } from "../snapshot/file-table.js";
import type { FileRecord } from "../workspace/file-set.js";
import { type Source, sourceOf } from "./source.js";

/** A file set's text files. The two lists are in step, and sorted by path. */
export interface Sources {
  sources: readonly Source[];
  files: readonly CorpusFile[];
  table: FileTable;
  sourceOf(file: FileRef): Source;
  /** Higher for those that were listed later. */
  serial: number;
}

/** The files that a request is over. */
export interface View extends Sources {
  /** The working tree under its usual rules. What it lacks is purged, unless another view needed it lately. */
  isPrimary: boolean;
  /** The other states of the working tree that this process has use for. Theirs is not purged either. */
  siblings(): Iterable<Sources>;
  /** Set when someone else keeps the index tidy. It tells them that there is something to do. */
  leaveUpkeep?(): void;
}

const listed = new WeakMap<readonly FileRecord[], { key: string; value: Sources }>();
let lastSerial = 0;

/** The same records give the same lists, and a record that has not changed gives the same source. */
export async function sourcesOf(
  records: readonly FileRecord[],
  languages: readonly string[],
  run: Run,
  tableOf: (files: readonly CorpusFile[]) => FileTable = (files) => new FileTable(files),
): Promise<Sources> {
  const key = `sources ${languages.join()}`;
  const list = (some: readonly FileRecord[]): Sources => {
    const sources = mapList(some, key, (record) => sourceOf(record, languages));
    const files = mapList(sources, "files", ({ file }) => file);
    const table = some === records ? tableOf(files) : new FileTable([]);
    return {
      sources,
      files,
      table,
      sourceOf: ({ path }) => required(findPath(sources, path), path),
      serial: ++lastSerial,
    };
  };
  if (!isDerived(records, key)) await deriveInSteps(records, run, list);
  const known = listed.get(records);
  const value = known?.key === key ? known.value : list(records);
  listed.set(records, { key, value });
  return value;
}

export function sourcesFor({ sources, files: all }: Sources, files: readonly FileRef[]): readonly Source[] {
  return files === all ? sources : files.map(({ path }) => required(findPath(sources, path), path));
}
