import { bestFirst, take } from "../../core/numbers.js";
import { PART_CHUNKS } from "./parts.js";
import { type SketchRun, scoreRuns } from "./scan.js";
import { SKETCH_BYTES } from "./sketch.js";

/** How many rows the sketches choose at first. */
const FIRST_ROUND = 800;
/** And how many of a row's parts. */
const LIKELY_PARTS = 3;

/** Some of the rows' indexes in rounds of growing size, with those likeliest to hold a near chunk in the first. */
export function* likeliest(
  rows: readonly SketchRun[],
  among: Int32Array,
  query: Float32Array,
): Generator<number[]> {
  const order = bestFirst(among, scoreRuns(rows, query));
  for (let taken = 0; taken < among.length; taken += Math.max(taken, FIRST_ROUND))
    yield take(order, Math.max(taken, FIRST_ROUND));
}

export function partsOf({ chunks }: SketchRun): number[] {
  return Array.from({ length: Math.ceil(chunks / PART_CHUNKS) }, (_, part) => part);
}

/** For each row, the parts that are likeliest to hold its nearest chunk. */
export function likeliestParts(rows: readonly SketchRun[], query: Float32Array): number[][] {
  const all = rows.map(partsOf);
  const runs = rows.flatMap(({ slab, start, chunks }, at) =>
    (chunks > LIKELY_PARTS * PART_CHUNKS ? (all[at] ?? []) : []).map((part): SketchRun => {
      const [from, count] = [start + part * PART_CHUNKS * SKETCH_BYTES, chunks - part * PART_CHUNKS];
      const size = Math.min(count, PART_CHUNKS);
      // By itself, since the scan copies each slab that it meets.
      return { slab: slab.subarray(from, from + size * SKETCH_BYTES), start: 0, chunks: size };
    }),
  );
  const scores = scoreRuns(runs, query);
  let next = 0;
  return all.map((parts) => {
    if (parts.length <= LIKELY_PARTS) return parts;
    next += parts.length;
    return take(bestFirst(Int32Array.from(parts), scores.subarray(next - parts.length, next)), LIKELY_PARTS);
  });
}
