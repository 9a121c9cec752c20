/**
 * Finds the largest count from 1 to `most` that fits, or 0. It doubles before it bisects, so the
 * cost depends on the answer and not on `most`. The returned count was tested, so it fits even if
 * `fits` is not quite monotonic.
 */
export function largestFitting(most: number, fits: (count: number) => boolean): number {
  let low = 0;
  let high = most + 1;
  while (high - low > 1) {
    const count = high > most ? Math.min(most, low * 2 + 16) : Math.floor((low + high) / 2);
    if (fits(count)) low = count;
    else high = count;
  }
  return low;
}
