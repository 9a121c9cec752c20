export interface Limits<T> {
  count: number;
  /** The most total weight in flight. A heavier item still runs, but alone. */
  weight: number;
  weightOf(item: T): number;
}

/**
 * Starts the actions in order, within the limits. After a failure, it waits for the
 * running actions and then rejects.
 */
export async function forEachLimited<T>(
  items: Iterable<T>,
  limits: Limits<T>,
  action: (item: T) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  let count = 0;
  let weight = 0;
  let wake: (() => void) | undefined;
  const oneEnds = (): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
    });

  for (const item of items) {
    const itemWeight = limits.weightOf(item);
    while (count >= limits.count || (count > 0 && weight + itemWeight > limits.weight)) await oneEnds();
    if (failures.length > 0) break;
    count++;
    weight += itemWeight;
    void action(item)
      .catch((error: unknown) => failures.push(error))
      .then(() => {
        count--;
        weight -= itemWeight;
        wake?.();
      });
  }
  while (count > 0) await oneEnds();
  if (failures.length > 0) throw failures[0];
}

/**
 * Like `Promise.all`, but waits for both promises even if one fails, so that no work outlives its request.
 */
export async function both<A, B>(first: Promise<A>, second: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}

/** Maps items asynchronously, running at most `count` actions at a time. */
export async function mapLimited<T, R>(
  items: readonly T[],
  count: number,
  action: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  await forEachLimited(items.entries(), { count, weight: 1, weightOf: () => 0 }, async ([at, item]) => {
    results[at] = await action(item);
  });
  return results;
}
