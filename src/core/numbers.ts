/** A list of 32-bit numbers that grows. What is in it stays put in any array that `values` has been. */
export class NumberList {
  values = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.reserve(1);
    this.values[this.length++] = value;
  }

  /** Makes room for this many more. */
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

/** The indexes by falling score, and the lower first among equals. It sorts only as far as it is read, in `heap` itself. */
export function* bestFirst(heap: Int32Array, scores: ArrayLike<number>): Generator<number, void> {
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

/** The next few of an iterator's values. */
export function take<T>(values: Iterator<T>, count: number): T[] {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = values.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}
