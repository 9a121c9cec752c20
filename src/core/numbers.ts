/**
 * A growable list of 32-bit integers. Growing replaces `values` but leaves the
 * earlier array's contents intact.
 */
export class NumberList {
  values = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.reserve(1);
    this.values[this.length++] = value;
  }

  /** Makes room for `count` more values. */
  reserve(count: number): void {
    if (this.length + count <= this.values.length) return;
    const larger = new Int32Array(Math.max(this.length + count, this.length * 2));
    larger.set(this.values);
    this.values = larger;
  }

  get filled(): Int32Array {
    return this.values.subarray(0, this.length);
  }
}

/** In a long list, about this many of the best items are sorted before the rest are examined again. */
const FIRST_BATCH = 512;
const SAMPLES_PER_BATCH = 8;

/**
 * Yields indexes by descending score, lower index first on ties. It sorts in place,
 * and only as far as it is read.
 */
export function* bestFirst(indexes: Int32Array, scores: ArrayLike<number>): Generator<number, void> {
  const split = indexes.length > FIRST_BATCH * 2 ? moveBestForward(indexes, scores) : 0;
  yield* heapSort(indexes.subarray(0, split), scores);
  yield* heapSort(indexes.subarray(split), scores);
}

/** Moves to the front the indexes that score above a sampled threshold, and returns how many there are. */
function moveBestForward(indexes: Int32Array, scores: ArrayLike<number>): number {
  const stride = FIRST_BATCH / SAMPLES_PER_BATCH;
  const sample = new Float64Array(Math.floor(indexes.length / stride));
  for (let at = 0; at < sample.length; at++) sample[at] = scores[indexes[at * stride] as number] as number;
  const bound = sample.sort().at(-SAMPLES_PER_BATCH) as number;
  let count = 0;
  for (let at = 0; at < indexes.length; at++) {
    const index = indexes[at] as number;
    if ((scores[index] as number) <= bound) continue;
    indexes[at] = indexes[count] as number;
    indexes[count++] = index;
  }
  return count;
}

function* heapSort(heap: Int32Array, scores: ArrayLike<number>): Generator<number, void> {
  const beats = (a: number, b: number): boolean =>
    (scores[a] as number) > (scores[b] as number) || (scores[a] === scores[b] && a < b);
  const sink = (index: number, from: number, size: number): void => {
    let at = from;
    for (let child = 2 * at + 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && beats(heap[child + 1] as number, heap[child] as number)) child++;
      if (!beats(heap[child] as number, index)) break;
      heap[at] = heap[child] as number;
      at = child;
    }
    heap[at] = index;
  };
  for (let at = (heap.length >> 1) - 1; at >= 0; at--) sink(heap[at] as number, at, heap.length);
  for (let size = heap.length - 1; size >= 0; size--) {
    yield heap[0] as number;
    sink(heap[size] as number, 0, size);
  }
}

/** Takes up to `count` values from an iterator without closing it. */
export function take<T>(values: Iterator<T>, count: number): T[] {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = values.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

/** Returns the index of the first sorted number that is at least `value`, or the length if there is none. */
export function lowerBound(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Moves to the front the `count` indexes that `bestFirst` would give first, in no order. This is quickselect. */
export function selectBest(indexes: Int32Array, scores: Float32Array, count: number): Int32Array {
  for (let low = 0, high = indexes.length - 1; low < count && count <= high; ) {
    const pivot = indexes[(low + high) >> 1] as number;
    const bound = scores[pivot] as number;
    let left = low;
    let right = high;
    while (left <= right) {
      let worse = indexes[left] as number;
      while ((scores[worse] as number) > bound || (scores[worse] === bound && worse < pivot))
        worse = indexes[++left] as number;
      let better = indexes[right] as number;
      while ((scores[better] as number) < bound || (scores[better] === bound && better > pivot))
        better = indexes[--right] as number;
      if (left > right) break;
      indexes[left++] = better;
      indexes[right--] = worse;
    }
    if (count <= right) high = right;
    else low = left;
  }
  return indexes.subarray(0, count);
}
