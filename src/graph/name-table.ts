import type { FileLinks } from "./file-links.js";

/** A declaration and its definition. A name that more symbols have is placed in none. */
export const MAX_DEFINERS = 2;

const FILTER_BITS = 20;
const FILTER_MASK = (1 << FILTER_BITS) - 1;

/** Where some names are defined, by their hashes. Most lookups are of other names, and end at the filter. */
export class NameTable {
  readonly #filter = new Uint8Array(1 << FILTER_BITS);
  readonly #places = new Map<number, number[]>();

  constructor(links: readonly FileLinks[], wanted: Iterable<number>) {
    for (const hash of wanted) {
      this.#filter[hash & FILTER_MASK] = 1;
      if (!this.#places.has(hash)) this.#places.set(hash, []);
    }
    for (const [file, { defined }] of links.entries()) {
      for (let symbol = 0; symbol < defined.length; symbol++) {
        const places = this.placesOf(defined[symbol] ?? 0);
        if (places && places.length <= 2 * MAX_DEFINERS) places.push(file, symbol);
      }
    }
  }

  /** The file and the symbol of each of the first few definitions, one after the other. */
  placesOf(hash: number): number[] | undefined {
    return this.#filter[hash & FILTER_MASK] ? this.#places.get(hash) : undefined;
  }
}
