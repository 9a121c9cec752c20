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
