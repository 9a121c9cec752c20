import { countLeading } from "./collections.js";
import { byPath } from "./paths.js";

/** An item of a list that is sorted by path, and is never changed once it is made. */
export interface Listed {
  readonly path: string;
}

/** How one list differs from another. An item counts as kept only if it is the same object. */
export interface ListChange {
  /** Three numbers for each run of kept items: its start before, its start after, and its length. */
  kept: number[];
  /** Indexes into the later list, and into the earlier one. */
  added: number[];
  removed: number[];
  hasSamePaths: boolean;
}

const comparisons = new WeakMap<object, WeakMap<object, ListChange>>();

/** It reads only the items that differ, so 100,000 files take a fraction of a millisecond. */
export function compareLists(before: readonly Listed[], after: readonly Listed[]): ListChange {
  const known = comparisons.get(after) ?? new WeakMap<object, ListChange>();
  const change = known.get(before) ?? walk(before, after);
  comparisons.set(after, known.set(before, change));
  return change;
}

function walk(before: readonly Listed[], after: readonly Listed[]): ListChange {
  const change: ListChange = { kept: [], added: [], removed: [], hasSamePaths: true };
  for (let [from, to] = [0, 0]; from < before.length || to < after.length; ) {
    const most = Math.min(before.length - from, after.length - to);
    let length = 0;
    while (length < most && before[from + length] === after[to + length]) length++;
    if (length > 0) {
      change.kept.push(from, to, length);
      from += length;
      to += length;
      continue;
    }
    const [old, now] = [before[from], after[to]];
    const order = old && now ? byPath(old, now) : old ? -1 : 1;
    if (order <= 0) change.removed.push(from++);
    if (order >= 0) change.added.push(to++);
    if (order !== 0) change.hasSamePaths = false;
  }
  return change;
}

export function forEachRun(
  { kept }: Pick<ListChange, "kept">,
  visit: (from: number, to: number, length: number) => void,
): void {
  for (let at = 0; at < kept.length; at += 3)
    visit(kept[at] as number, kept[at + 1] as number, kept[at + 2] as number);
}

/** Carries one value for each item over to the later list. `valueAt` gives those of the added items. */
export function carryOver<T>(values: readonly T[], change: ListChange, valueAt: (index: number) => T): T[] {
  const next = change.hasSamePaths
    ? values.slice()
    : new Array<T>(values.length + change.added.length - change.removed.length);
  if (!change.hasSamePaths) {
    forEachRun(change, (from, to, length) => {
      for (let at = 0; at < length; at++) next[to + at] = values[from + at] as T;
    });
  }
  for (const index of change.added) next[index] = valueAt(index);
  return next;
}

/** For each item of one list, its index in another, or -1. */
export function placesIn(list: readonly Listed[], other: readonly Listed[]): Int32Array {
  const places = new Int32Array(list.length).fill(-1);
  if (other.length * 32 < list.length) {
    for (const [at, { path }] of other.entries()) places[indexOfPath(list, path) ?? -1] = at;
    return places;
  }
  const change = list === other ? { kept: [0, 0, list.length] } : compareLists(list, other);
  forEachRun(change, (from, to, length) => {
    for (let at = 0; at < length; at++) places[from + at] = to + at;
  });
  return places;
}

/** Where the path is, or would be. */
function placeOf(list: readonly Listed[], path: string): number {
  return countLeading(list, (item) => item.path < path);
}

export function indexOfPath(list: readonly Listed[], path: string): number | undefined {
  const index = placeOf(list, path);
  return list[index]?.path === path ? index : undefined;
}

export function findPath<T extends Listed>(list: readonly T[], path: string): T | undefined {
  const item = list[placeOf(list, path)];
  return item?.path === path ? item : undefined;
}

/** The indexes of all that lies below a folder. The end is past the last. */
export function rangeBelow(list: readonly Listed[], folder: string): [start: number, end: number] {
  // "0" is the character after "/".
  return folder === "" ? [0, list.length] : [placeOf(list, `${folder}/`), placeOf(list, `${folder}0`)];
}

/** What lies directly in a folder. */
export function entriesIn<T extends Listed>(
  list: readonly T[],
  folder: string,
): { files: T[]; folders: string[] } {
  const entries = { files: [] as T[], folders: [] as string[] };
  for (let [at, end] = rangeBelow(list, folder); at < end; ) {
    const item = list[at] as T;
    const slash = item.path.indexOf("/", folder === "" ? 0 : folder.length + 1);
    if (slash < 0) entries.files.push(item);
    else entries.folders.push(item.path.slice(0, slash));
    at = slash < 0 ? at + 1 : placeOf(list, `${item.path.slice(0, slash)}0`);
  }
  return entries;
}

/** The list with `items` in place of all that it has at or below `paths`. If that changes nothing, the same list. */
export function replaceIn<T extends Listed>(
  list: readonly T[],
  paths: Iterable<string>,
  items: readonly T[],
): readonly T[] {
  const dropped = new Uint8Array(list.length);
  for (const path of paths) {
    dropped.fill(1, ...rangeBelow(list, path));
    dropped[indexOfPath(list, path) ?? -1] = 1;
  }
  const next = new Array<T>(list.length + items.length);
  let [from, to] = [0, 0];
  const keepUpTo = (end: number): void => {
    for (; from < end; from++) if (!dropped[from]) next[to++] = list[from] as T;
  };
  for (const item of items) {
    keepUpTo(placeOf(list, item.path));
    if (list[from]?.path === item.path) from++;
    next[to++] = item;
  }
  keepUpTo(list.length);
  next.length = to;
  const { added, removed } = compareLists(list, next);
  return added.length + removed.length > 0 ? next : list;
}
