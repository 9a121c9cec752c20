import { getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import type { FileSignal } from "./signals.js";

/** What the retrievers have measured of the files in scope. A column for each signal, since there may be 100,000. */
export class Findings {
  readonly columns = new Map<FileSignal, Float64Array>();
  /** The indexes of the files that are candidates. A signal alone does not make one. */
  readonly found = new Set<number>();
  readonly #indexes: ReadonlyMap<string, number>;

  constructor(readonly files: readonly CorpusFile[]) {
    this.#indexes = new Map(files.map(({ path }, index) => [path, index]));
  }

  /** Undefined for a path that is out of scope. */
  indexOf(path: string): number | undefined {
    return this.#indexes.get(path);
  }

  column(signal: FileSignal): Float64Array {
    return getOrCreate(this.columns, signal, () => new Float64Array(this.files.length));
  }

  /** Records the largest value that the file is given. */
  measure(signal: FileSignal, path: string, value: number): void {
    const [index, column] = [this.indexOf(path), this.column(signal)];
    if (index !== undefined) column[index] = Math.max(column[index] ?? 0, value);
  }

  measureAll(
    signal: FileSignal,
    values: ReadonlyMap<string, number>,
    shape: (value: number) => number = Number,
  ): void {
    for (const [path, value] of values) this.measure(signal, path, shape(value));
  }

  /** Makes the file a candidate. */
  nominate(path: string): void {
    const index = this.indexOf(path);
    if (index !== undefined) this.found.add(index);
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
