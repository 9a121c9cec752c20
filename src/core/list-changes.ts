import { indexOfPath, type Listed, placeOf, rangeBelow } from "./lists.js";
import { byPath } from "./paths.js";

/** How one list differs from another. An item counts as kept only if it is the same object. */
export interface ListChange {
  /** Indexes into the later list, and into the earlier one. */
  added: number[];
  removed: number[];
}

/** Kept items are compared by identity alone, so their paths are not read. */
export function compareLists(before: readonly Listed[], after: readonly Listed[]): ListChange {
  const change: ListChange = { added: [], removed: [] };
  for (let from = 0, to = 0; before !== after; ) {
    const kept = countKept(before, after, from, to);
    const [old, now] = [before[from + kept], after[to + kept]];
    if (!old && !now) break;
    const order = old && now ? byPath(old, now) : old ? -1 : 1;
    [from, to] = [from + kept, to + kept];
    if (order <= 0) change.removed.push(from++);
    if (order >= 0) change.added.push(to++);
  }
  return change;
}

/** How many items two lists share in a row, from these places on. */
export function countKept<T>(before: readonly T[], after: readonly T[], from = 0, to = 0): number {
  const most = Math.min(before.length - from, after.length - to);
  let count = 0;
  // Unlike `===`, this does not read an item that both have, which would miss the processor's cache each time.
  while (count < most && Object.is(before[from + count], after[to + count])) count++;
  return count;
}

/** The rows in which two columns of pairs differ. They have the same length. */
export function changedPairs(before: Int32Array, after: Int32Array): number[] {
  const rows: number[] = [];
  for (let at = before === after ? after.length : 0; at < after.length; at += 2)
    if (before[at] !== after[at] || before[at + 1] !== after[at + 1]) rows.push(at / 2);
  return rows;
}

/** The list with `items` in place of all that it has at or below `paths`. If that changes nothing, the same list. */
export function replaceIn<T extends Listed>(
  list: readonly T[],
  paths: Iterable<string>,
  items: readonly T[],
): readonly T[] {
  const isDropped = new Uint8Array(list.length);
  for (const path of paths) isDropped.fill(1, ...rangeBelow(list, path))[indexOfPath(list, path) ?? -1] = 1;
  const added: { item: T; place: number }[] = [];
  let next = 0;
  for (const item of items) {
    // After a whole scan, most follow one another.
    const place = list[next]?.path === item.path ? next : placeOf(list, item.path);
    next = place + 1;
    if (list[place]?.path === item.path) isDropped[place] = Number(list[place] !== item);
    if (list[place] !== item) added.push({ item, place });
  }
  if (added.length === 0 && !isDropped.includes(1)) return list;
  // After plain edits, a copy is many times quicker than a merge.
  const isReplacement = ({ item, place }: { item: T; place: number }): boolean =>
    list[place]?.path === item.path;
  if (added.every(isReplacement)) {
    const [copy, left] = [list.slice(), isDropped.slice()];
    for (const { item, place } of added) [copy[place], left[place]] = [item, 0];
    if (!left.includes(1)) return copy;
  }
  const merged: T[] = [];
  let from = 0;
  const keepUpTo = (end: number): void => {
    for (; from < end; from++) if (isDropped[from] === 0) merged.push(list[from] as T);
  };
  for (const { item, place } of added) {
    keepUpTo(place);
    merged.push(item);
  }
  keepUpTo(list.length);
  return merged;
}
