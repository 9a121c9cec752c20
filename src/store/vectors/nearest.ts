import { bestFirst, take } from "../../core/numbers.js";
import { type SketchRun, scoreRuns } from "./scan.js";

/** How many rows the sketches choose at first. */
const FIRST_ROUND = 800;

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
