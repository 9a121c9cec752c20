import { bytesOf } from "./blocks.js";
import { indexOfPath, type Listed, placeOf, rangeBelow } from "./lists.js";
import { byPath } from "./paths.js";

const NUMBERS_PER_BLOCK = 4096;

/** The difference between two lists. An item is unchanged only if both lists hold the same object. */
export interface ListChange {
  /** `added` holds indexes into the later list, and `removed` holds indexes into the earlier list. */
  added: number[];
  removed: number[];
}

/**
 * Compares two lists sorted by path. Unchanged items are recognised by identity, so their paths are not read.
 */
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

/** Counts the consecutive identical items of two lists, starting at `from` and `to`. */
export function countKept<T>(before: readonly T[], after: readonly T[], from = 0, to = 0): number {
  const most = Math.min(before.length - from, after.length - to);
  let count = 0;
  // Unlike `===`, `Object.is` does not dereference a shared item, which would miss the CPU cache each time.
  while (count < most && Object.is(before[from + count], after[to + count])) count++;
  return count;
}

/** Returns the rows at which two equally long arrays of number pairs differ. */
export function changedPairs(before: Int32Array, after: Int32Array): number[] {
  const rows: number[] = [];
  const [old, now] = [bytesOf(before), Buffer.from(after.buffer, after.byteOffset, after.byteLength)];
  for (let start = before === after ? after.length : 0; start < after.length; start += NUMBERS_PER_BLOCK) {
    const end = Math.min(after.length, start + NUMBERS_PER_BLOCK);
    // The native comparison passes over an unchanged block many times faster than a loop does.
    if (now.compare(old, start * 4, end * 4, start * 4, end * 4) === 0) continue;
    for (let at = start; at < end; at += 2)
      if (before[at] !== after[at] || before[at + 1] !== after[at + 1]) rows.push(at / 2);
  }
  return rows;
}

/** Replaces the entries at or below `paths` with `items`. Returns the same list if nothing changes. */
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
    // After a full scan most items are consecutive, so the next position is tried before a binary search.
    const place = list[next]?.path === item.path ? next : placeOf(list, item.path);
    next = place + 1;
    if (list[place]?.path === item.path) isDropped[place] = Number(list[place] !== item);
    if (list[place] !== item) added.push({ item, place });
  }
  if (added.length === 0 && !isDropped.includes(1)) return list;
  // If items were only replaced, patching a copy is many times faster than merging.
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
