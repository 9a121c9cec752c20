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

/** Collects the candidates that the retrievers find and the signals that they measure, by file id. */
export class Findings {
  /** By file id, 1 for the files of `scope`. */
  readonly inScope: Uint8Array;
  /** The candidates, in the order in which they were found. Measuring a file does not make it a candidate. */
  readonly found = new NumberList();
  /** By file id, a bit for each retriever that found the file. It is nonzero for every candidate. */
  readonly isFound: Uint8Array;
  readonly columns = new Map<FileSignal, Column>();
  readonly #mutable = new Map<FileSignal, MutableColumn>();
  #retrieverBit = NO_RETRIEVER;
  #lastId = -1;

  /** `scope` must be a subset of the table's files, in the table's order. */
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

  /** Returns the column of a signal that is measured one file at a time. */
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

  /**
   * Sets all of a signal's values, without copying them. `values` has one entry for each of the sorted `ids`, or for
   * every file if `ids` is absent.
   */
  setColumn(signal: FileSignal, values: Float64Array, ids?: Int32Array): void {
    this.columns.set(signal, ids ? new ListColumn(ids, values) : new DenseColumn(values));
  }

  /** Sets a signal to 1 for these sorted file ids. */
  setFlags(signal: FileSignal, ids: Int32Array): void {
    if (ids.length > 0) this.setColumn(signal, new Float64Array(ids.length).fill(1), ids);
  }

  /** Raises a file's signal to at least `value`. */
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

  /** Measures a signal and, if the value is positive, makes the file a candidate. */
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

  /** Returns a path's id, or -1. Long lists of paths mostly come in table order, so the next id is tried first. */
  #lookUp(path: string): FileId {
    const next = this.#lastId + 1;
    this.#lastId = this.table.files[next]?.path === path ? next : (this.table.idOf(path) ?? -1);
    return this.#lastId;
  }
}

/** A map that accumulates a sum for each key. */
export class Tally<Key = string> extends Map<Key, number> {
  add(key: Key, value: number): void {
    this.set(key, (this.get(key) ?? 0) + value);
  }
}
