import { derive, deriveInSteps, isDerived, type Recipe } from "./derived.js";
import { hash32 } from "./hash.js";
import { forEachRun } from "./list-changes.js";
import type { Listed } from "./lists.js";
import type { Run } from "./run.js";

/** One number for each item. With `isByPath` the number depends on the path alone, so edits cost nothing. */
export function numbersOf<Item extends Listed>(
  numberOf: (item: Item) => number,
  { isByPath }: { isByPath: boolean },
): Recipe<Item, Int32Array> {
  return {
    make(list): Int32Array {
      const numbers = new Int32Array(list.length);
      for (let index = 0; index < list.length; index++) numbers[index] = numberOf(list[index] as Item);
      return numbers;
    },
    update(earlier, change, list): Int32Array {
      if (isByPath && change.hasSamePaths) return earlier;
      const numbers = new Int32Array(list.length);
      forEachRun(change, (from, to, length) => numbers.set(earlier.subarray(from, from + length), to));
      for (const index of change.added) numbers[index] = numberOf(list[index] as Item);
      return numbers;
    },
  };
}

/** For each item of a list, a number that its path decides. */
export function pathColumn<Item extends Listed>(
  numberOf: (item: Item) => number,
): (list: readonly Item[]) => Int32Array {
  const recipe = numbersOf(numberOf, { isByPath: true });
  return (list) => derive(list, recipe, recipe);
}

/** The indexes of the items whose paths pass a test. `key` names all that the test depends on. */
export function indexesWhere(
  list: readonly Listed[],
  key: unknown,
  passes: (path: string) => boolean,
): number[] {
  const column = derive(
    list,
    key,
    numbersOf(({ path }) => Number(passes(path)), { isByPath: true }),
  );
  const indexes: number[] = [];
  for (let index = column.indexOf(1); index >= 0; index = column.indexOf(1, index + 1)) indexes.push(index);
  return indexes;
}

/** The rows lie end to end in `values`. Each reaches from its start to that of the next. */
export interface Rows {
  starts: Int32Array;
  values: Int32Array;
}

/** For each item of a list, any number of numbers that its path decides. */
export function pathRows(
  rowOf: (path: string) => readonly number[],
): (list: readonly Listed[], run: Run) => Promise<Rows> {
  const recipe: Recipe<Listed, Rows> = {
    make(list): Rows {
      const [starts, values] = [new Int32Array(list.length + 1), [] as number[]];
      for (const [index, { path }] of list.entries()) starts[index + 1] = values.push(...rowOf(path));
      return { starts, values: Int32Array.from(values) };
    },
    update(earlier, change, list): Rows {
      if (change.hasSamePaths) return earlier;
      const startAt = (index: number): number => earlier.starts[index] as number;
      const added = change.added.map((index) => ({ index, row: rowOf((list[index] as Listed).path) }));
      const starts = new Int32Array(list.length + 1);
      forEachRun(change, (from, to, length) => {
        for (let at = 0; at < length; at++) starts[to + at + 1] = startAt(from + at + 1) - startAt(from + at);
      });
      for (const { index, row } of added) starts[index + 1] = row.length;
      for (let at = 1; at < starts.length; at++) (starts[at] as number) += starts[at - 1] as number;
      const values = new Int32Array(starts[list.length] as number);
      forEachRun(change, (from, to, length) =>
        values.set(earlier.values.subarray(startAt(from), startAt(from + length)), starts[to]),
      );
      for (const { index, row } of added) values.set(row, starts[index]);
      return { starts, values };
    },
  };
  return async (list, run) => {
    if (!isDerived(list, recipe)) await deriveInSteps(list, run, (part) => derive(part, recipe, recipe));
    return derive(list, recipe, recipe);
  };
}

/** Finds a list's items, in its order, by something that their paths decide. */
export function pathLookup(
  keyOf: (path: string) => string,
): <Item extends Listed>(list: readonly Item[]) => (key: string) => Item[] {
  const hashesOf = pathColumn(({ path }) => hash32(keyOf(path)));
  const tables = new WeakMap<Int32Array, Chains>();
  return <Item extends Listed>(list: readonly Item[]) => {
    const hashes = hashesOf(list);
    const chains = tables.get(hashes) ?? chainsOf(hashes);
    tables.set(hashes, chains);
    return (key) => {
      const [hash, found] = [hash32(key) | 0, [] as Item[]];
      const { firsts, nexts } = chains;
      for (let at = firsts[hash & (firsts.length - 1)] as number; at >= 0; at = nexts[at] as number)
        if (hashes[at] === hash && keyOf((list[at] as Item).path) === key) found.push(list[at] as Item);
      return found;
    };
  };
}

/** A hash table in two arrays, which takes far less time to make than a `Map`. -1 ends a chain. */
interface Chains {
  firsts: Int32Array;
  nexts: Int32Array;
}

function chainsOf(hashes: Int32Array): Chains {
  const firsts = new Int32Array(2 ** Math.ceil(Math.log2(hashes.length + 1))).fill(-1);
  const nexts = new Int32Array(hashes.length);
  for (let at = hashes.length - 1; at >= 0; at--) {
    const bucket = (hashes[at] as number) & (firsts.length - 1);
    nexts[at] = firsts[bucket] as number;
    firsts[bucket] = at;
  }
  return { firsts, nexts };
}
