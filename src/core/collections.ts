/** Returns the map's value for `key`, calling `create` and storing the result if the key is absent. */
export function getOrCreate<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as V;
  const value = create();
  map.set(key, value);
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function sum<T>(items: Iterable<T>, valueFor: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += valueFor(item);
  return total;
}

/** Returns the largest value, or 0. Unlike `Math.max(...values)`, this works on lists of any length. */
export function maxOf(values: ArrayLike<number>): number {
  let max = 0;
  for (let i = 0; i < values.length; i++) if ((values[i] as number) > max) max = values[i] as number;
  return max;
}

/** Counts by binary search the leading items that pass `test`. All passing items must come first. */
export function countLeading<T>(items: ArrayLike<T>, test: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Asserts that a value is present. Use it only where the code's own logic guarantees that. */
export function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`Internal error: ${what} is missing.`);
  return value;
}

/** Splits items into batches that weigh at most `limit`. A heavier item gets a batch of its own. */
export function* inBatches<T>(
  items: Iterable<T>,
  limit: number,
  weightOf: (item: T) => number,
): Generator<T[]> {
  let batch: T[] = [];
  let weight = 0;
  for (const item of items) {
    if (batch.length > 0 && weight + weightOf(item) > limit) {
      yield batch;
      [batch, weight] = [[], 0];
    }
    batch.push(item);
    weight += weightOf(item);
  }
  if (batch.length > 0) yield batch;
}
