import type { Steps } from "../core/steps.js";

// A hash table from 32-bit keys to fixed-width entries that start with their key. The table is
// split into pages, so that a lookup on disk is one small read. A page holds the offsets of its
// buckets, followed by their entries.

const BUCKETS_PER_PAGE = 32;
const ENTRIES_PER_PAGE = 128;
const HEADER_WIDTH = BUCKETS_PER_PAGE + 1;
const ROWS_PER_STEP = 128;
/** A larger table is filled in parts, each by a pass over all the rows. */
const MAX_PART_BYTES = 24 * 1024 * 1024;
const MAX_CACHED_BYTES = 6 * 1024 * 1024;

export interface Pages {
  readonly length: number;
  at(index: number): Int32Array | undefined;
  prefetch?(index: number): void;
}

function bucketOf(key: number, pageCount: number): number {
  return (Math.imul(key, 0x9e3779b1) >>> 2) % (pageCount * BUCKETS_PER_PAGE);
}

export class KeyIndex {
  readonly #cached = new Map<number, Int32Array>();
  #cachedBytes = 0;

  constructor(private readonly pages: Pages) {}

  /** Returns the page that holds the key's bucket. `bucketIn` gives the bucket's position in it. */
  pageOf(key: number): Int32Array {
    const index = this.#indexOf(key);
    return this.#cached.get(index) ?? this.#read(index);
  }

  prefetch(key: number): void {
    const index = this.#indexOf(key);
    if (!this.#cached.has(index)) this.pages.prefetch?.(index);
  }

  /**
   * The key's entries lie between `page[bucket]` and `page[bucket + 1]`, mixed
   * with those of a few other keys.
   */
  bucketIn(key: number): number {
    return bucketOf(key, 1);
  }

  #indexOf(key: number): number {
    return (bucketOf(key, this.pages.length) / BUCKETS_PER_PAGE) | 0;
  }

  #read(index: number): Int32Array {
    const page = this.pages.at(index) as Int32Array;
    if (this.#cachedBytes > MAX_CACHED_BYTES) {
      this.#cached.clear();
      this.#cachedBytes = 0;
    }
    this.#cachedBytes += page.byteLength;
    this.#cached.set(index, page);
    return page;
  }
}

/** Rows of items, each of which gives an entry: the item's first number, its row's id, and then more of the item. */
export interface EntrySource {
  ids: Int32Array;
  /** It is called several times for each row. */
  itemsAt(row: number): Int32Array;
  itemWidth: number;
  entryWidth: number;
}

/** Sorts entries into pages, and gives them to `take` in order. The entries of one key keep their order. */
export function* paginate(
  source: EntrySource,
  take: (page: Int32Array) => void,
  maxPartBytes = MAX_PART_BYTES,
): Steps<void> {
  const starts = yield* bucketStarts(source);
  const pageCount = (starts.length - 1) / BUCKETS_PER_PAGE;
  /** Where a page would start, were they all in one array. */
  const offsetOf = (page: number): number =>
    page * HEADER_WIDTH + (starts[page * BUCKETS_PER_PAGE] as number) * source.entryWidth;
  for (let first = 0, end = 1; first < pageCount; first = end++) {
    while (end < pageCount && (offsetOf(end + 1) - offsetOf(first)) * 4 <= maxPartBytes) end++;
    const part: Part = {
      numbers: new Int32Array(offsetOf(end) - offsetOf(first)),
      pageCount,
      firstBucket: first * BUCKETS_PER_PAGE,
      places: new Int32Array((end - first) * BUCKETS_PER_PAGE),
    };
    for (let page = first; page < end; page++)
      layOutPage(part, page, offsetOf(page) - offsetOf(first), starts, source.entryWidth);
    yield* forEachRow(source, (items, id) => placeEntries(part, source, items, id));
    for (let page = first; page < end; page++) {
      take(part.numbers.subarray(offsetOf(page) - offsetOf(first), offsetOf(page + 1) - offsetOf(first)));
      if (page % ROWS_PER_STEP === 0) yield;
    }
  }
}

/** Some consecutive pages, end to end. */
interface Part {
  numbers: Int32Array;
  /** Of the whole table. */
  pageCount: number;
  firstBucket: number;
  /** For each of its buckets, where in `numbers` the next entry goes. */
  places: Int32Array;
}

/** For each bucket, and for one past the last, how many entries come before it. */
function* bucketStarts(source: EntrySource): Steps<Int32Array> {
  const { itemWidth } = source;
  let count = 0;
  yield* forEachRow(source, ({ length }) => {
    count += length / itemWidth;
  });
  const pageCount = Math.ceil((count + 1) / ENTRIES_PER_PAGE);
  const starts = new Int32Array(pageCount * BUCKETS_PER_PAGE + 1);
  yield* forEachRow(source, (items) => {
    for (let at = 0; at < items.length; at += itemWidth)
      (starts[bucketOf(items[at] as number, pageCount) + 1] as number)++;
  });
  for (let at = 1; at < starts.length; at++) (starts[at] as number) += starts[at - 1] as number;
  return starts;
}

function layOutPage(part: Part, page: number, offset: number, starts: Int32Array, width: number): void {
  const first = page * BUCKETS_PER_PAGE;
  for (let bucket = 0; bucket < HEADER_WIDTH; bucket++) {
    const start = HEADER_WIDTH + ((starts[first + bucket] as number) - (starts[first] as number)) * width;
    part.numbers[offset + bucket] = start;
    if (bucket < BUCKETS_PER_PAGE) part.places[first - part.firstBucket + bucket] = offset + start;
  }
}

function placeEntries(
  { numbers, pageCount, firstBucket, places }: Part,
  { itemWidth, entryWidth }: EntrySource,
  items: Int32Array,
  id: number,
): void {
  for (let at = 0; at < items.length; at += itemWidth) {
    const bucket = bucketOf(items[at] as number, pageCount) - firstBucket;
    if (bucket < 0 || bucket >= places.length) continue;
    const place = places[bucket] as number;
    places[bucket] = place + entryWidth;
    numbers[place] = items[at] as number;
    numbers[place + 1] = id;
    for (let field = 2; field < entryWidth; field++) numbers[place + field] = items[at + field - 1] as number;
  }
}

function* forEachRow(
  { ids, itemsAt }: EntrySource,
  visit: (items: Int32Array, id: number) => void,
): Steps<void> {
  for (let row = 0; row < ids.length; row++) {
    visit(itemsAt(row), ids[row] as number);
    if (row % ROWS_PER_STEP === 0) yield;
  }
}
