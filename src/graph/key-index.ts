import type { NumberList } from "../core/numbers.js";
import type { Steps } from "../core/steps.js";

// A hash table from 32-bit keys to entries of a fixed width, each of which starts with its key. The table is cut
// into pages, so that a lookup on disk is one small read. A page has the offset of each of its buckets, and then
// their entries.

const BUCKETS_PER_PAGE = 32;
const ENTRIES_PER_PAGE = 128;
const ENTRIES_PER_STEP = 100_000;
const MAX_CACHED_BYTES = 6 * 1024 * 1024;

export interface Pages {
  readonly length: number;
  at(index: number): Int32Array;
}

function bucketOf(key: number, pageCount: number): number {
  return (Math.imul(key, 0x9e3779b1) >>> 2) % (pageCount * BUCKETS_PER_PAGE);
}

export class KeyIndex {
  readonly #cached = new Map<number, Int32Array>();
  #cachedBytes = 0;

  constructor(private readonly pages: Pages) {}

  /** The page that has the key's bucket. `bucketIn` says where. */
  pageOf(key: number): Int32Array {
    const index = (bucketOf(key, this.pages.length) / BUCKETS_PER_PAGE) | 0;
    return this.#cached.get(index) ?? this.#read(index);
  }

  /** The key's entries lie from `page[bucket]` to `page[bucket + 1]`, among those of a few other keys. */
  bucketIn(key: number): number {
    return bucketOf(key, 1);
  }

  #read(index: number): Int32Array {
    const page = this.pages.at(index);
    if (this.#cachedBytes > MAX_CACHED_BYTES) {
      this.#cached.clear();
      this.#cachedBytes = 0;
    }
    this.#cachedBytes += page.byteLength;
    this.#cached.set(index, page);
    return page;
  }
}

/** Sorts entries into pages. The entries of one key keep their order. */
export function* paginate({ filled: entries }: NumberList, width: number): Steps<Pages> {
  const count = entries.length / width;
  const length = Math.ceil((count + 1) / ENTRIES_PER_PAGE);
  const starts = new Int32Array(length * BUCKETS_PER_PAGE + 1);
  const order = new Int32Array(count);
  const bucketAt = (entry: number): number => bucketOf(entries[entry * width] as number, length);
  yield* inSteps(count, (entry) => (starts[bucketAt(entry)] as number)++);
  for (let at = 1; at < starts.length; at++) (starts[at] as number) += starts[at - 1] as number;
  // Each bucket is filled from its end, which leaves `starts` at its start.
  yield* inSteps(count, (done) => {
    order[--(starts[bucketAt(count - 1 - done)] as number)] = count - 1 - done;
  });
  const at = (index: number): Int32Array => {
    const bounds = starts.subarray(index * BUCKETS_PER_PAGE, (index + 1) * BUCKETS_PER_PAGE + 1);
    const [first, end] = [bounds[0] as number, bounds[BUCKETS_PER_PAGE] as number];
    const page = new Int32Array(bounds.length + (end - first) * width);
    for (let bucket = 0; bucket < bounds.length; bucket++)
      page[bucket] = bounds.length + ((bounds[bucket] as number) - first) * width;
    for (let place = first, to = bounds.length; place < end; place++) {
      const from = (order[place] as number) * width;
      for (let field = 0; field < width; field++) page[to++] = entries[from + field] as number;
    }
    return page;
  };
  return { length, at };
}

function* inSteps(count: number, visit: (index: number) => unknown): Steps<void> {
  const visitFrom = (start: number): void => {
    for (let index = start; index < Math.min(count, start + ENTRIES_PER_STEP); index++) visit(index);
  };
  for (let start = 0; start < count; start += ENTRIES_PER_STEP) {
    visitFrom(start);
    yield;
  }
}
