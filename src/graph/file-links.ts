import { bytesOf, int32Of, type Scratch } from "../core/blocks.js";
import { getOrCreate } from "../core/collections.js";
import { ROLES } from "../core/uses.js";

// The stored form of one file's links is a set of lists of 32-bit integers. Other files are identified by
// their link ids and their symbols by marks (see `marks.ts`), so an edit elsewhere leaves the lists valid.

/** For each list, the number of integers in one of its items. */
export const WIDTHS = {
  /** Each import is a header, which packs a count with `IMPORT` flags, followed by that many link ids. */
  imports: 1,
  /** Each target is a link id, a symbol's mark or 0, and a count packed with `EDGE` flags. */
  targets: 3,
  /** The sites of `targets`. A site's flags pack its index in `MENTION_KINDS` with a bit for "resolved". */
  mentions: 1,
  /**
   * The names that only a guess can resolve: the name's hash and check, its qualifier's
   * hash, and `UNRESOLVED` flags.
   */
  unresolved: 4,
  /** The sites of `unresolved`. A site's flags are its index in `MENTION_KINDS`. */
  unresolvedSites: 1,
  /**
   * The distinctive unresolved names, which make edges: the name's hash, and a
   * count packed with `EDGE` flags.
   */
  guesses: 2,
  /** See `Declarations`. */
  marks: 1,
  /**
   * Each definition is a name's hash, a symbol packed with `DEFINITION` flags, the
   * name's check and its owner's hash.
   */
  definitions: 4,
  /**
   * The names that other files can use without the path: each name's dependency key and its namespace's hash.
   */
  globals: 2,
  /** The file's framework senders and handlers, and the keys of each. See `endpoints/stored.ts`. */
  senders: 1,
  sentKeys: 1,
  handlers: 1,
  handledKeys: 1,
  dependencyKeys: 1,
  /** The hashes of the names that linking looked up, in any file. */
  lookups: 1,
  /** See `publicInterfaceOf`. */
  publicInterface: 1,
} as const;

export type ListName = keyof typeof WIDTHS;
export type Lists = Partial<Record<ListName, ArrayLike<number>>>;
export const LISTS = Object.keys(WIDTHS) as ListName[];
const PLACES = Object.fromEntries(LISTS.map((name, place) => [name, place])) as Record<ListName, number>;

/** `package` means that the one listed file represents all files of its Go package. */
export const IMPORT = { guessed: 1, broken: 2, package: 4, bits: 3 };
/** `matched` marks a sender's edge to its handler. From `firstKind` on, there is a bit for each of `MENTION_KINDS`. */
export const EDGE = { resolved: 1, matched: 2, firstKind: 2, bits: 15 };
export const UNRESOLVED = { member: 1, distinctive: 2 };
export const DEFINITION = { owned: 1, type: 2, bits: 2 };

/** A site's flags have room for 32 kinds. */
export const MENTION_KINDS = [...ROLES, "import", "type", "overrides"] as const;
const SITE_FLAG_BITS = 6;

const MAX_EDGE_COUNT = 2 ** (31 - EDGE.bits) - 1;

/** Returns an edge's count and flags after one more mention. `kind` is an index in `MENTION_KINDS`. */
export function addToEdge(
  edge: number,
  kind: number,
  isResolved: boolean,
  maxCount = MAX_EDGE_COUNT,
): number {
  const counted = edge >> EDGE.bits < maxCount ? edge + (1 << EDGE.bits) : edge;
  return counted | (1 << (EDGE.firstKind + kind)) | (isResolved ? EDGE.resolved : 0);
}

const KINDS_BY_FLAGS = new Map<number, readonly (typeof MENTION_KINDS)[number][]>();

/** Decodes the kinds of mention in an edge's flags. Edges with equal flags share one list. */
export function kindsOf(edge: number): readonly (typeof MENTION_KINDS)[number][] {
  const flags = (edge & ~(-1 << EDGE.bits)) >> EDGE.firstKind;
  return (
    KINDS_BY_FLAGS.get(flags) ??
    getOrCreate(KINDS_BY_FLAGS, flags, () => MENTION_KINDS.filter((_, kind) => flags & (1 << kind)))
  );
}

/**
 * Collects sites in line order. Each packs an item's index with flags, and a negative
 * number sets the current line.
 */
export class SiteList {
  readonly values: number[] = [];
  #line = 0;

  add(line: number, item: number, flags: number): void {
    if (line !== this.#line) this.values.push(~line);
    this.#line = line;
    this.values.push((item << SITE_FLAG_BITS) | flags);
  }
}

export function forEachSite(
  sites: Int32Array,
  visit: (line: number, item: number, flags: number) => void,
): void {
  for (let at = 0, line = 0; at < sites.length; at++) {
    const value = sites[at] as number;
    if (value < 0) line = ~value;
    else visit(line, value >> SITE_FLAG_BITS, value & ~(-1 << SITE_FLAG_BITS));
  }
}

/** The per-file fields that a segment stores as columns. */
export interface LinkHeader {
  /** The link id, which stays with a path for as long as the path exists. */
  id: number;
  path: string;
  /** The hash of the package that the file declares itself to be in. */
  namespace: number;
  symbolCount: number;
}

export const NO_NUMBERS = new Int32Array(0);

/** Less would save hardly any memory. */
const LEAST_SPILLED_BYTES = 768;

/** One file's links, not yet stored. The lists share one array, since an array costs more than most lists do. */
export class FileLinks {
  /** The end of each list, and then the lists, unless they are spilled. */
  #data: Int32Array;
  #scratch: Scratch | undefined;
  #offset = 0;

  constructor(
    readonly header: LinkHeader,
    lists: Lists,
  ) {
    let end = LISTS.length;
    this.#data = new Int32Array(LISTS.reduce((total, name) => total + (lists[name]?.length ?? 0), end));
    for (const name of LISTS) {
      const list = lists[name] ?? NO_NUMBERS;
      this.#data.set(list, end);
      end += list.length;
      this.#data[PLACES[name]] = end;
    }
  }

  list(name: ListName): Int32Array {
    const place = PLACES[name];
    const start = place === 0 ? LISTS.length : (this.#data[place - 1] as number);
    const end = this.#data[place] as number;
    if (start === end) return NO_NUMBERS;
    if (!this.#scratch) return this.#data.subarray(start, end);
    return int32Of(this.#scratch.read(this.#offset + start * 4, (end - start) * 4));
  }

  /** Moves the lists out of memory. */
  spill(scratch: Scratch): void {
    if (this.#data.byteLength < LEAST_SPILLED_BYTES) return;
    this.#offset = scratch.append(bytesOf(this.#data));
    this.#scratch = scratch;
    this.#data = this.#data.slice(0, LISTS.length);
  }
}

/** The number of imports that lead to a file, and of broken imports. */
export interface ImportCounts {
  resolved: number;
  unresolved: number;
}

export function forEachImport(imports: Int32Array, visit: (flags: number, ids: Int32Array) => void): void {
  for (let at = 0; at < imports.length; ) {
    const head = imports[at++] as number;
    const end = at + (head >> IMPORT.bits);
    visit(head, imports.subarray(at, end));
    at = end;
  }
}

/** Adds a file's imports to the counts or, with a `sign` of -1, subtracts them. */
export function countImports(imports: Int32Array, counts: ImportCounts, sign: 1 | -1): void {
  forEachImport(imports, (flags, ids) => {
    if (flags & IMPORT.broken) counts.unresolved += sign;
    else if (ids.length > 0) counts.resolved += sign;
  });
}
