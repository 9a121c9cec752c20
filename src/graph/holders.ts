import { getOrCreate, sum } from "../core/collections.js";
import type { FileLinks } from "./file-links.js";

/** Which of a file's numbers are meant: every `step`th of a list. */
export interface Listing {
  list: "probes" | "targets" | "defined" | "loose";
  step: number;
}

/** Past this many additions, making the table anew takes less memory than it saves time. */
const MAX_ADDED = 100_000;

const mix = (key: number): number => Math.imul(key, 0x9e3779b1);

/**
 * From a number to the ids of the files that hold it. It never forgets, so it serves every state of the links
 * that it has been told of, and may give files that do not hold the number. The caller checks.
 */
export class Holders {
  readonly #starts: Uint32Array;
  /** By bucket. Each has a file's id, above some further bits of the number. */
  readonly #entries: Uint32Array;
  readonly #shift: number;
  readonly #tagBits: number;
  readonly #added = new Map<number, number[]>();

  constructor(
    links: readonly FileLinks[],
    lastId: number,
    private readonly listing: Listing,
  ) {
    const { list, step } = listing;
    const lists = links.map((each) => each[list]);
    const entries = new Uint32Array(sum(lists, ({ length }) => length / step));
    const shift = Math.min(31, Math.clz32(entries.length >>> 3));
    const tagBits = Math.min(shift, Math.clz32(lastId));
    const starts = new Uint32Array(2 ** (32 - shift) + 1);
    for (const keys of lists)
      for (let at = 0; at < keys.length; at += step) (starts[mix(keys[at] as number) >>> shift] as number)++;
    for (let at = 1; at < starts.length; at++) (starts[at] as number) += starts[at - 1] as number;
    // Filled from each bucket's end, which leaves `starts` at its start.
    for (let file = links.length - 1; file >= 0; file--) {
      const [keys, { id }] = [lists[file] as Uint32Array, links[file] as FileLinks];
      for (let at = 0; at < keys.length; at += step) {
        const mixed = mix(keys[at] as number);
        entries[--(starts[mixed >>> shift] as number)] = (id << tagBits) | (mixed & ~(-1 << tagBits));
      }
    }
    [this.#starts, this.#entries, this.#shift, this.#tagBits] = [starts, entries, shift, tagBits];
  }

  get isOvergrown(): boolean {
    return this.#added.size > MAX_ADDED;
  }

  /** `earlier` are the same file's links as it knows them. */
  add(links: FileLinks, earlier: FileLinks | undefined): void {
    const { list, step } = this.listing;
    const keysOf = (each: FileLinks | undefined): Set<number> =>
      new Set(each?.[list].filter((_, at) => at % step === 0));
    const known = keysOf(earlier);
    for (const key of keysOf(links)) {
      const ids = known.has(key) ? undefined : getOrCreate(this.#added, key, () => []);
      if (ids && !ids.includes(links.id)) ids.push(links.id);
    }
  }

  /** Visits ids for as long as `visit` asks for more. One may come several times. */
  forEach(key: number, visit: (id: number) => boolean): void {
    const [mixed, mask] = [mix(key), ~(-1 << this.#tagBits)];
    const bucket = mixed >>> this.#shift;
    for (let at = this.#starts[bucket] as number; at < (this.#starts[bucket + 1] as number); at++) {
      const entry = this.#entries[at] as number;
      if ((entry & mask) === (mixed & mask) && !visit(entry >>> this.#tagBits)) return;
    }
    this.#added.get(key)?.every(visit);
  }
}
