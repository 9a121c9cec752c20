import { SKETCH_BYTES, sketchScorer } from "./sketch.js";
import type { VectorRow } from "./table.js";

/** Up to this many chunks, every vector is read. */
const EXACT_CHUNKS = 20_000;
/** Beyond that, the sketches choose this many contents at a time, whose vectors are then read. */
const ROUND = 400;

/** The indexes of the rows, in rounds, with those likeliest to hold a near chunk in the first. */
export function* likeliest(rows: readonly VectorRow[], query: Float32Array): Generator<number[]> {
  if (rows.reduce((total, { chunks }) => total + chunks, 0) <= EXACT_CHUNKS) {
    yield [...rows.keys()];
    return;
  }
  const scoreOf = sketchScorer(query);
  const scores = new Float32Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const { slab, start, chunks } = rows[at] as VectorRow;
    scores[at] = scoreOf(slab, start, start + chunks * SKETCH_BYTES);
  }
  const sorted = scores.toSorted();
  let above = Number.POSITIVE_INFINITY;
  for (let taken = ROUND; above > Number.NEGATIVE_INFINITY; taken *= 2) {
    const least = sorted[rows.length - taken] ?? Number.NEGATIVE_INFINITY;
    const round: number[] = [];
    for (let at = 0; at < rows.length; at++)
      if ((scores[at] as number) >= least && (scores[at] as number) < above) round.push(at);
    yield round;
    above = least;
  }
}
