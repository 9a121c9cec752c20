/** Past this many values, an array is quicker than a map. */
const MAX_SPARSE = 400;

/** One signal's value for each file. Most signals are 0 for all but a few of what may be 100,000. */
export class Column {
  readonly #sparse = new Map<number, number>();
  #dense: Float64Array | undefined;

  constructor(
    private readonly length: number,
    values?: Float64Array,
  ) {
    this.#dense = values;
  }

  at(index: number): number {
    return (this.#dense ? this.#dense[index] : this.#sparse.get(index)) ?? 0;
  }

  set(index: number, value: number): void {
    if (this.#dense) this.#dense[index] = value;
    else if (this.#sparse.set(index, value).size > MAX_SPARSE) {
      this.#dense = new Float64Array(this.length);
      for (const [each, known] of this.#sparse) this.#dense[each] = known;
    }
  }

  /** Keeps the larger value. */
  raise(index: number, value: number): void {
    if (value > this.at(index)) this.set(index, value);
  }

  /** The largest value, or 0. With `among`, of the files for which that is not 0. */
  max(among?: Uint8Array): number {
    const dense = this.#dense;
    let max = 0;
    if (dense) {
      for (let index = 0; index < dense.length; index++)
        if ((dense[index] as number) > max && (!among || among[index])) max = dense[index] as number;
    } else
      for (const [index, value] of this.#sparse) if (value > max && (!among || among[index])) max = value;
    return max;
  }

  addTo(totals: Float64Array, weight: number): void {
    const dense = this.#dense;
    if (dense)
      for (let index = 0; index < dense.length; index++)
        (totals[index] as number) += (dense[index] as number) * weight;
    else for (const [index, value] of this.#sparse) (totals[index] as number) += value * weight;
  }
}
