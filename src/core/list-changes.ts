import { indexOfPath, type Listed, placeOf, rangeBelow } from "./lists.js";
import { byPath } from "./paths.js";

/** How one list differs from another. An item counts as kept only if it is the same object. */
export interface ListChange {
  /** Three numbers for each run of kept items: its start before, its start after, and its length. */
  kept: number[];
  /** Indexes into the later list, and into the earlier one. */
  added: number[];
  removed: number[];
  hasSamePaths: boolean;
}

/** How a list came about. It holds no list, so that none is kept alive by its successors. */
interface Lineage {
  parent?: Lineage;
  /** Where it differs from its parent. */
  paths: readonly string[];
  depth: number;
}

/** After this many edits, or one this large, a list's past is forgotten. */
const MAX_LINEAGE = { depth: 256, paths: 1000 };

const lineages = new WeakMap<object, Lineage>();
const comparisons = new WeakMap<object, WeakMap<object, ListChange>>();

/** Of two lists that came of one by `replaceIn`, it reads only the items that were replaced. */
export function compareLists(before: readonly Listed[], after: readonly Listed[]): ListChange {
  const known = comparisons.get(after) ?? new WeakMap<object, ListChange>();
  const change = known.get(before) ?? compareAt(before, after, touchedBetween(before, after));
  comparisons.set(after, known.set(before, change));
  return change;
}

function touchedBetween(before: readonly Listed[], after: readonly Listed[]): string[] | undefined {
  if (before === after) return [];
  const paths = new Set<string>();
  let [a, b] = [lineages.get(before), lineages.get(after)];
  while (a && b && a !== b) {
    if (a.depth < b.depth) [a, b] = [b, a];
    for (const path of a.paths) paths.add(path);
    a = a.parent;
  }
  return a && b ? [...paths].sort() : undefined;
}

/** The lists differ at most at these paths, which are in order. */
function compareAt(
  before: readonly Listed[],
  after: readonly Listed[],
  paths: readonly string[] | undefined,
): ListChange {
  if (!paths) return walk(before, after);
  const change: ListChange = { kept: [], added: [], removed: [], hasSamePaths: true };
  let [from, to] = [0, 0];
  const keepUpTo = (end: number): void => {
    if (end > from) change.kept.push(from, to, end - from);
    [from, to] = [end, to + end - from];
  };
  for (const path of paths) {
    keepUpTo(placeOf(before, path));
    const [had, has] = [before[from]?.path === path, after[to]?.path === path];
    if (had && before[from] === after[to]) continue;
    if (had) change.removed.push(from++);
    if (has) change.added.push(to++);
    if (had !== has) change.hasSamePaths = false;
  }
  keepUpTo(before.length);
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
  forEachRun(compareLists(list, other), (from, to, length) => {
    for (let at = 0; at < length; at++) places[from + at] = to + at;
  });
  return places;
}

/** The list with `items` in place of all that it has at or below `paths`. If that changes nothing, the same list. */
export function replaceIn<T extends Listed>(
  list: readonly T[],
  paths: Iterable<string>,
  items: readonly T[],
): readonly T[] {
  const dropped = new Set<number>();
  for (const path of paths) {
    for (let [at, end] = rangeBelow(list, path); at < end; at++) dropped.add(at);
    dropped.add(indexOfPath(list, path) ?? -1);
  }
  return editList(list, dropped, items);
}

/** The same by index, where -1 stands for none. It takes the set over. */
export function editList<T extends Listed>(
  list: readonly T[],
  dropped: Set<number>,
  items: readonly T[],
): readonly T[] {
  const added: { item: T; place: number }[] = [];
  let next = 0;
  for (const item of items) {
    // After a whole scan, most follow one another.
    const place = list[next]?.path === item.path ? next : placeOf(list, item.path);
    next = place + 1;
    if (list[place] === item) dropped.delete(place);
    else added.push({ item, place });
    if (list[place] !== item && list[place]?.path === item.path) dropped.add(place);
  }
  dropped.delete(-1);
  if (dropped.size + added.length === 0) return list;
  const isInPlace =
    dropped.size === added.length && added.every(({ item, place }) => list[place]?.path === item.path);
  const edited = isInPlace ? list.slice() : merge(list, dropped, added);
  if (isInPlace) for (const { item, place } of added) edited[place] = item;

  const parent = lineages.get(list) ?? { paths: [], depth: 0 };
  lineages.set(list, parent);
  const paths = [
    ...Array.from(dropped, (index) => (list[index] as T).path),
    ...added.map(({ item }) => item.path),
  ];
  if (parent.depth < MAX_LINEAGE.depth && paths.length <= MAX_LINEAGE.paths)
    lineages.set(edited, { parent, paths, depth: parent.depth + 1 });
  return edited;
}

function merge<T>(
  list: readonly T[],
  dropped: ReadonlySet<number>,
  added: readonly { item: T; place: number }[],
): T[] {
  const isDropped = new Uint8Array(list.length);
  for (const index of dropped) isDropped[index] = 1;
  const merged = new Array<T>(list.length - dropped.size + added.length);
  let [from, to] = [0, 0];
  const keepUpTo = (end: number): void => {
    for (; from < end; from++) if (!isDropped[from]) merged[to++] = list[from] as T;
  };
  for (const { item, place } of added) {
    keepUpTo(place);
    merged[to++] = item;
  }
  keepUpTo(list.length);
  return merged;
}
