import { compareLists, editList, type ListChange } from "./list-changes.js";
import { indexOfPath, type Listed } from "./lists.js";
import type { Run } from "./run.js";

/** How to get a value from a list, and how to get it for less from that of a list which is much the same. */
export interface Recipe<Item, Value> {
  make(list: readonly Item[]): Value;
  /** It must leave `earlier` fit for use, unless no caller holds a value while other requests run. */
  update(earlier: Value, change: ListChange, list: readonly Item[]): Value;
}

interface Derived {
  list: readonly Listed[];
  value: unknown;
}

/** Some keys come from requests, such as a pattern's matches. */
const MAX_KEYS = 48;

/** For a list and all that came of it by edits: each value, as it was last asked for. */
const families = new WeakMap<readonly Listed[], Map<unknown, Derived>>();
const wholes = new WeakMap<readonly Listed[], readonly Listed[]>();

function familyOf(list: readonly Listed[]): Map<unknown, Derived> {
  const family = families.get(list) ?? new Map<unknown, Derived>();
  families.set(list, family);
  return family;
}

/** Says that a list is a later state of another, so that what was derived from that one is only updated. */
export function succeeding<List extends readonly Listed[]>(earlier: readonly Listed[], list: List): List {
  families.set(list, familyOf(earlier));
  return list;
}

/** Some of a list's items, in its order. What is derived from them is taken from the whole list's. */
export function partOf<Item extends Listed>(whole: readonly Item[], part: readonly Item[]): readonly Item[] {
  if (part.length === whole.length) return whole;
  wholes.set(part, whole);
  return part;
}

export function narrowed<Item extends Listed>(
  whole: readonly Item[],
  passes: (item: Item) => boolean,
): readonly Item[] {
  return partOf(whole, whole.filter(passes));
}

/** The value of a list, which is remembered under `key`. The key decides the type. */
export function derive<Item extends Listed, Value>(
  list: readonly Item[],
  key: unknown,
  recipe: Recipe<Item, Value>,
): Value {
  const family = familyOf(list);
  const whole = wholes.get(list) as readonly Item[] | undefined;
  // Of a small part, making the value costs less than comparing the lists.
  const inherited = (): Derived | undefined =>
    whole && whole.length < list.length * 16 ? { list: whole, value: derive(whole, key, recipe) } : undefined;
  const last = family.get(key) ?? inherited();
  let value = last?.value as Value;
  if (!last) value = recipe.make(list);
  else if (last.list !== list) value = recipe.update(value, compareLists(last.list, list), list);
  family.delete(key);
  family.set(key, { list, value });
  if (family.size > MAX_KEYS) family.delete(family.keys().next().value);
  return value;
}

/** What `convert` makes of each item, where it makes anything, with the same path. An item that stays is converted once. */
export function mapList<Item extends Listed, Mapped extends Listed>(
  list: readonly Item[],
  key: unknown,
  convert: (item: Item) => Mapped | undefined,
): readonly Mapped[] {
  const convertAll = (items: readonly Item[]): Mapped[] =>
    items.map((item) => convert(item)).filter((each) => each !== undefined);
  return derive<Item, { items: readonly Item[]; mapped: readonly Mapped[] }>(list, key, {
    make: (items) => ({ items, mapped: convertAll(items) }),
    update(
      { items: before, mapped: earlier },
      { added, removed },
      items,
    ): { items: readonly Item[]; mapped: readonly Mapped[] } {
      const dropped = new Set(
        removed.map((index) => indexOfPath(earlier, (before[index] as Item).path) ?? -1),
      );
      const mapped = editList(earlier, dropped, convertAll(added.map((index) => items[index] as Item)));
      return { items, mapped: succeeding(earlier, mapped) };
    },
  }).mapped;
}

const ITEMS_A_STEP = 2000;

/** Has `use` derive its values from ever longer parts of a list, so that a first time holds up nothing else. */
export async function deriveInSteps<Item extends Listed>(
  list: readonly Item[],
  run: Run,
  use: (part: readonly Item[]) => unknown,
): Promise<void> {
  for (let end = ITEMS_A_STEP; end < list.length; end += ITEMS_A_STEP) {
    use(succeeding(list, list.slice(0, end)));
    await run.pause();
  }
}

export function isDerived(list: readonly Listed[], key: unknown): boolean {
  const whole = wholes.get(list);
  return families.get(list)?.has(key) || (whole !== undefined && isDerived(whole, key));
}
