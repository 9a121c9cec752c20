import { RETRIEVER_NAMES, type RetrieverName } from "../config/names.js";
import { getOrCreate } from "../core/collections.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { NumberList } from "../core/numbers.js";
import { folderOf } from "../core/paths.js";
import type { FileTable } from "../snapshot/file-table.js";
import { pathPostings } from "../snapshot/path-index.js";
import { type Column, DenseColumn, ListColumn, MutableColumn } from "./column.js";
import type { FileSignal } from "./signals.js";

const BY_FOLDER = pathPostings("own folder", (path) => [folderOf(path)]);

/** Marks a file that was nominated outside any retriever's step. */
const NO_RETRIEVER = 1 << RETRIEVER_NAMES.length;

/** What the retrievers have measured of the files in scope, by their ids in the table. */
export class Findings {
  /** By file id, 1 for the files of `scope`. */
  readonly inScope: Uint8Array;
  /** The candidates, in the order in which they were found. A signal alone does not make a file one. */
  readonly found = new NumberList();
  /** Not 0 for a candidate: a bit for each retriever that found it. */
  readonly isFound: Uint8Array;
  readonly columns = new Map<FileSignal, Column>();
  readonly #mutable = new Map<FileSignal, MutableColumn>();
  #retrieverBit = NO_RETRIEVER;
  #lastId = -1;

  /** `scope` is some of the table's files, in its order. */
  constructor(
    readonly table: FileTable,
    readonly scope: readonly CorpusFile[],
  ) {
    this.inScope = table.maskOf(scope);
    this.isFound = new Uint8Array(table.files.length);
  }

  /** Undefined for a path that is out of scope. */
  idOf(path: string): FileId | undefined {
    const id = this.#lookUp(path);
    return this.inScope[id] ? id : undefined;
  }

  /** The files directly in a folder, whether or not they are in scope. */
  inFolder(folder: string): Int32Array {
    return this.table.paths.filesWith(BY_FOLDER, folder);
  }

  /** For a signal that is measured file by file. */
  column(signal: FileSignal): MutableColumn {
    return (
      this.#mutable.get(signal) ??
      getOrCreate(this.#mutable, signal, () => {
        const column = new MutableColumn(this.isFound.length);
        this.columns.set(signal, column);
        return column;
      })
    );
  }

  /** Gives all of a signal's values, once: one for every file, or for each of `ids`, which are in order. They are not copied. */
  setColumn(signal: FileSignal, values: Float64Array, ids?: Int32Array): void {
    this.columns.set(signal, ids ? new ListColumn(ids, values) : new DenseColumn(values));
  }

  /** The same for a signal that is 1 for these files. */
  setFlags(signal: FileSignal, ids: Int32Array): void {
    if (ids.length > 0) this.setColumn(signal, new Float64Array(ids.length).fill(1), ids);
  }

  /** Records the largest value that the file is given. */
  measureAt(signal: FileSignal, id: FileId, value: number): void {
    if (value > 0 && this.inScope[id]) this.column(signal).raise(id, value);
  }

  measure(signal: FileSignal, path: string, value: number): void {
    this.measureAt(signal, this.#lookUp(path), value);
  }

  /** Makes the file a candidate, if it is in scope. */
  nominateAt(id: FileId): void {
    if (!this.inScope[id]) return;
    if (!this.isFound[id]) this.found.push(id);
    (this.isFound[id] as number) |= this.#retrieverBit;
  }

  /** Measures and nominates. */
  findAt(signal: FileSignal, id: FileId, value: number): void {
    if (value > 0) this.nominateAt(id);
    this.measureAt(signal, id, value);
  }

  find(signal: FileSignal, path: string, value: number): void {
    this.findAt(signal, this.#lookUp(path), value);
  }

  /** Credits this retriever with the files that are nominated during the step. */
  async as<T>(retriever: RetrieverName, step: () => T | Promise<T>): Promise<T> {
    this.#retrieverBit = 1 << RETRIEVER_NAMES.indexOf(retriever);
    try {
      return await step();
    } finally {
      this.#retrieverBit = NO_RETRIEVER;
    }
  }

  retrieversOf(id: FileId): RetrieverName[] {
    const bits = this.isFound[id] ?? 0;
    return RETRIEVER_NAMES.filter((_, at) => bits & (1 << at));
  }

  /** A long list, such as the changed files outside git, mostly comes in the table's order. -1 for an unknown path. */
  #lookUp(path: string): FileId {
    const next = this.#lastId + 1;
    this.#lastId = this.table.files[next]?.path === path ? next : (this.table.idOf(path) ?? -1);
    return this.#lastId;
  }
}

/** Sums by key. */
export class Tally<Key = string> extends Map<Key, number> {
  add(key: Key, value: number): void {
    this.set(key, (this.get(key) ?? 0) + value);
  }
}
