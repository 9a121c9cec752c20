/**
 * The largest count from 1 to `most` that fits, or 0. It doubles before it bisects, so the cost follows
 * the answer and not `most`. The count it gives was tested, even if `fits` is not quite monotonic.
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
