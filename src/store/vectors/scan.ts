import { loadKernels } from "./kernels.js";
import { rotate, SKETCH_BITS, SKETCH_BYTES } from "./sketch.js";

/** Some sketches that lie together. */
export interface SketchRun {
  slab: Uint8Array;
  start: number;
  chunks: number;
}

const SIZE_BITS = 3;
const QUERY_BYTES = (1 + SIZE_BITS) * SKETCH_BYTES;
/** In standard deviations. Seven of these cover all but the rarest values. */
const SIZE_STEP = 0.38;

/** Scores that order the runs about as their best cosines with the query would. Quickest with each slab's runs together. */
export function scoreRuns(runs: readonly SketchRun[], query: Float32Array): Float32Array {
  const { planes, total } = quantise(query);
  const scores = new Float32Array(runs.length);
  for (let at = 0; at < runs.length; ) {
    const { slab } = runs[at] as SketchRun;
    const { best } = loadKernels(planes, slab);
    for (let run = runs[at]; run?.slab === slab; run = runs[++at]) {
      const start = QUERY_BYTES + run.start;
      scores[at] = run.chunks > 0 ? best(start, start + run.chunks * SKETCH_BYTES, total) : -Infinity;
    }
  }
  return scores;
}

/** The query as `kernels.wat` wants it. */
function quantise(query: Float32Array): { planes: Uint8Array; total: number } {
  const values = rotate(query).subarray(0, SKETCH_BITS);
  const step = (SIZE_STEP * Math.hypot(...values)) / Math.sqrt(SKETCH_BITS);
  const planes = new Uint8Array(QUERY_BYTES);
  let total = 0;
  for (const [at, value] of values.entries()) {
    const size = Math.min(2 ** SIZE_BITS - 1, Math.round(Math.abs(value) / step));
    total += size;
    for (const [row, bit] of [Number(value > 0), size >> 2, (size >> 1) & 1, size & 1].entries()) {
      const byte = row * SKETCH_BYTES + (at >> 3);
      planes[byte] = (planes[byte] as number) | (bit << (at & 7));
    }
  }
  return { planes, total };
}
