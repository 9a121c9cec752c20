import { lowerBound } from "../snapshot/sorted.js";

/** One signal's value for each file, by file id. Most signals are 0 for all but a few of what may be 100,000. */
export interface Column {
  at(id: number): number;
  /** For each group, from 0 up to `count`, the largest value among its files, or 0. */
  maxByGroup(groups: Uint8Array, count: number): Float64Array;
  addTo(totals: Float64Array, weight: number): void;
}

/** Views values that another part has computed, and never changes them. */
export class FixedColumn implements Column {
  /** `ids` are in order. Without them there is a value for every file, and without `values` each is 1. */
  constructor(
    private readonly ids: Int32Array | undefined,
    private readonly values?: Float64Array,
  ) {}

  at(id: number): number {
    const { ids, values } = this;
    if (!ids) return values?.[id] ?? 0;
    const at = lowerBound(ids, id);
    if (at === ids.length || ids[at] !== id) return 0;
    return values ? (values[at] as number) : 1;
  }

  maxByGroup(groups: Uint8Array, count: number): Float64Array {
    const { ids, values } = this;
    const maxima = new Float64Array(count);
    for (let at = 0, end = (ids ?? values)?.length ?? 0; at < end; at++) {
      const value = values ? (values[at] as number) : 1;
      const group = groups[ids ? (ids[at] as number) : at] as number;
      if (value > (maxima[group] as number)) maxima[group] = value;
    }
    return maxima;
  }

  addTo(totals: Float64Array, weight: number): void {
    const { ids, values } = this;
    for (let at = 0, end = (ids ?? values)?.length ?? 0; at < end; at++)
      (totals[ids ? (ids[at] as number) : at] as number) += values ? (values[at] as number) * weight : weight;
  }
}

/** Past this many values, an array is quicker than a map. */
const MAX_SPARSE = 400;

/** Takes its values one by one. */
export class MutableColumn implements Column {
  readonly #sparse = new Map<number, number>();
  #dense: Float64Array | undefined;

  constructor(private readonly length: number) {}

  at(id: number): number {
    return (this.#dense ? this.#dense[id] : this.#sparse.get(id)) ?? 0;
  }

  set(id: number, value: number): void {
    if (this.#dense) this.#dense[id] = value;
    else if (this.#sparse.set(id, value).size > MAX_SPARSE) {
      const dense = new Float64Array(this.length);
      this.addTo(dense, 1);
      this.#dense = dense;
    }
  }

  /** Keeps the larger value. */
  raise(id: number, value: number): void {
    if (value > this.at(id)) this.set(id, value);
  }

  maxByGroup(groups: Uint8Array, count: number): Float64Array {
    if (this.#dense) return new FixedColumn(undefined, this.#dense).maxByGroup(groups, count);
    const maxima = new Float64Array(count);
    this.#sparse.forEach((value, id) => {
      const group = groups[id] as number;
      if (value > (maxima[group] as number)) maxima[group] = value;
    });
    return maxima;
  }

  addTo(totals: Float64Array, weight: number): void {
    if (this.#dense) new FixedColumn(undefined, this.#dense).addTo(totals, weight);
    else
      this.#sparse.forEach((value, id) => {
        (totals[id] as number) += value * weight;
      });
  }
}
