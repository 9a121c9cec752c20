import { type SketchRun, scoreRuns } from "./scan.js";

/** How many rows the sketches choose at first. */
const FIRST_ROUND = 800;

/** The rows in rounds of growing size, with those likeliest to hold a near chunk in the first. */
export function* likeliest<Row extends SketchRun>(
  rows: readonly Row[],
  query: Float32Array,
): Generator<Row[]> {
  const scores = scoreRuns(rows, query);
  const sorted = scores.toSorted();
  let above = Number.POSITIVE_INFINITY;
  for (let taken = FIRST_ROUND; above > Number.NEGATIVE_INFINITY; taken *= 2) {
    const least = sorted[rows.length - taken] ?? Number.NEGATIVE_INFINITY;
    const round: Row[] = [];
    for (let at = 0; at < rows.length; at++)
      if ((scores[at] as number) >= least && (scores[at] as number) < above) round.push(rows[at] as Row);
    yield round;
    above = least;
  }
}
