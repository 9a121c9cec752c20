import { RETRIEVER_NAMES, type RetrieverName } from "../config/names.js";
import { getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { placesIn } from "../core/list-changes.js";
import { indexOfPath } from "../core/lists.js";
import { NumberList } from "../core/numbers.js";
import type { TermMatches } from "../snapshot/corpus.js";
import { Column } from "./column.js";
import type { FileSignal } from "./signals.js";

/** Stands for whoever nominates outside a retriever's turn. */
const UNNAMED = 1 << RETRIEVER_NAMES.length;

/** What the retrievers have measured of the files in scope, which go by their indexes. */
export class Findings {
  readonly columns = new Map<FileSignal, Column>();
  /** The candidates, in the order in which they were found. A signal alone does not make one. */
  readonly found = new NumberList();
  /** Not 0 for a candidate: a bit for each retriever that found it. */
  readonly isFound: Uint8Array;
  #finder = UNNAMED;
  readonly #indexes = new Map<string, number | undefined>();

  /** `files` are sorted by path. */
  constructor(readonly files: readonly CorpusFile[]) {
    this.isFound = new Uint8Array(files.length);
  }

  /** Undefined for a path that is out of scope. */
  indexOf(path: string): number | undefined {
    return this.#indexes.get(path) ?? getOrCreate(this.#indexes, path, () => indexOfPath(this.files, path));
  }

  column(signal: FileSignal): Column {
    return this.columns.get(signal) ?? getOrCreate(this.columns, signal, () => new Column(this.files.length));
  }

  /** Records the largest value that the file is given. */
  measure(signal: FileSignal, path: string, value: number): void {
    const [index, column] = [this.indexOf(path), this.column(signal)];
    if (index !== undefined) column.raise(index, value);
  }

  measureAll(
    signal: FileSignal,
    values: ReadonlyMap<string, number>,
    shape: (value: number) => number = Number,
  ): void {
    for (const [path, value] of values) this.measure(signal, path, shape(value));
  }

  /** Records a value for the file at each of `indexes`, apart from those that are -1. */
  measureEach(signal: FileSignal, indexes: ArrayLike<number>, values: ArrayLike<number>): void {
    const column = this.column(signal);
    for (let at = 0; at < indexes.length; at++)
      if ((values[at] as number) > 0 && (indexes[at] as number) >= 0)
        column.raise(indexes[at] as number, values[at] as number);
  }

  /** Where the files that match are among these, or -1 for those that are out of scope. */
  indexesOf({ files, matched }: TermMatches): Int32Array {
    if (files === this.files) return matched;
    const places = placesIn(files, this.files);
    return matched.map((file) => places[file] as number);
  }

  /** Makes the file a candidate. */
  nominate(path: string): void {
    this.nominateAt(this.indexOf(path) ?? -1);
  }

  nominateAt(index: number): void {
    if (index < 0) return;
    if (!this.isFound[index]) this.found.push(index);
    this.isFound[index] = (this.isFound[index] as number) | this.#finder;
  }

  /** What is nominated during the step is put down to this retriever. */
  async as<T>(retriever: RetrieverName, step: () => Promise<T>): Promise<T> {
    this.#finder = 1 << RETRIEVER_NAMES.indexOf(retriever);
    try {
      return await step();
    } finally {
      this.#finder = UNNAMED;
    }
  }

  findersOf(path: string): RetrieverName[] {
    const bits = this.isFound[this.indexOf(path) ?? -1] ?? 0;
    return RETRIEVER_NAMES.filter((_, at) => bits & (1 << at));
  }

  /** Measures and nominates. */
  find(signal: FileSignal, path: string, value: number): void {
    if (value > 0) this.nominate(path);
    this.measure(signal, path, value);
  }
}

/** Sums by path. */
export class Tally extends Map<string, number> {
  add(path: string, value: number): void {
    this.set(path, (this.get(path) ?? 0) + value);
  }
}
