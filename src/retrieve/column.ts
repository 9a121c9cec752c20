import { lowerBound } from "../core/numbers.js";

/**
 * One signal's values, by file id. Most signals are 0 for all but a few of up to 100,000 files. Each layout has its own
 * class, so that its loops have no branches and are compiled once.
 */
export interface Column {
  at(id: number): number;
  /** Returns the largest value in each of `count` groups, or 0. `groups` gives each file's group. */
  maxByGroup(groups: Uint8Array, count: number): Float64Array;
  addTo(totals: Float64Array, weight: number): void;
}

/** A column that wraps an array with a value for every file. */
export class DenseColumn implements Column {
  constructor(readonly values: Float64Array) {}

  at(id: number): number {
    return this.values[id] ?? 0;
  }

  maxByGroup(groups: Uint8Array, count: number): Float64Array {
    const { values } = this;
    const maxima = new Float64Array(count);
    for (let id = 0, end = values.length; id < end; id++) {
      const value = values[id] as number;
      if (value > 0 && value > (maxima[groups[id] as number] as number)) maxima[groups[id] as number] = value;
    }
    return maxima;
  }

  addTo(totals: Float64Array, weight: number): void {
    const { values } = this;
    for (let id = 0, end = values.length; id < end; id++)
      (totals[id] as number) += (values[id] as number) * weight;
  }
}

/** A column that wraps sorted file ids and their values. */
export class ListColumn implements Column {
  constructor(
    private readonly ids: Int32Array,
    private readonly values: Float64Array,
  ) {}

  at(id: number): number {
    const at = lowerBound(this.ids, id);
    return at < this.ids.length && this.ids[at] === id ? (this.values[at] as number) : 0;
  }

  maxByGroup(groups: Uint8Array, count: number): Float64Array {
    const { ids, values } = this;
    const maxima = new Float64Array(count);
    for (let at = 0, end = ids.length; at < end; at++) {
      const group = groups[ids[at] as number] as number;
      if ((values[at] as number) > (maxima[group] as number)) maxima[group] = values[at] as number;
    }
    return maxima;
  }

  addTo(totals: Float64Array, weight: number): void {
    const { ids, values } = this;
    for (let at = 0, end = ids.length; at < end; at++)
      (totals[ids[at] as number] as number) += (values[at] as number) * weight;
  }
}

/** Past this many values, an array is quicker than a map. */
const MAX_SPARSE = 400;

/** A column that is filled one value at a time. It starts as a map and turns into an array. */
export class MutableColumn implements Column {
  readonly #sparse = new Map<number, number>();
  #dense: DenseColumn | undefined;

  constructor(private readonly length: number) {}

  at(id: number): number {
    return this.#dense ? this.#dense.at(id) : (this.#sparse.get(id) ?? 0);
  }

  set(id: number, value: number): void {
    if (this.#dense) this.#dense.values[id] = value;
    else if (this.#sparse.set(id, value).size > MAX_SPARSE) {
      const values = new Float64Array(this.length);
      this.addTo(values, 1);
      this.#dense = new DenseColumn(values);
    }
  }

  /** Keeps the larger value. */
  raise(id: number, value: number): void {
    if (value > this.at(id)) this.set(id, value);
  }

  maxByGroup(groups: Uint8Array, count: number): Float64Array {
    if (this.#dense) return this.#dense.maxByGroup(groups, count);
    const maxima = new Float64Array(count);
    this.#sparse.forEach((value, id) => {
      const group = groups[id] as number;
      if (value > (maxima[group] as number)) maxima[group] = value;
    });
    return maxima;
  }

  addTo(totals: Float64Array, weight: number): void {
    if (this.#dense) this.#dense.addTo(totals, weight);
    else
      this.#sparse.forEach((value, id) => {
        (totals[id] as number) += value * weight;
      });
  }
}
