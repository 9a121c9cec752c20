/** Cuts a list into runs of at most `limit` in weight. An item above that is a run of its own. */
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
