import { solve } from "./solve.js";
import { type Column, type Contest, LossSurface } from "./surface.js";

const MAX_STEPS = 40;
const LEAST_GAIN = 0.01;

/**
 * Minimises the softmax loss by Newton's method. The loss is convex, so `start` only saves time and supplies the
 * weights that are held fixed.
 */
export function fitWeights(
  contests: readonly Contest[],
  model: readonly Column[],
  start?: readonly number[],
): number[] {
  let weights = [...(start ?? model.map(() => 0))];
  let here = new LossSurface(contests, model, weights);
  for (let step = 0; step < MAX_STEPS; step++) {
    const { slope, curvature } = here;
    // A weight at its bound stays there while the slope pushes it outwards.
    const free = [...weights.keys()].filter(
      (i) => !model[i]?.isHeld && !(model[i]?.isPositive && weights[i] === 0 && (slope[i] as number) > 0),
    );
    const direction = solve(
      free.map((i) => free.map((j) => curvature[i * model.length + j] as number)),
      free.map((i) => slope[i] as number),
    );
    let [tried, there] = [weights, here];
    for (let stride = 1; stride > 0.001 && there.loss >= here.loss; stride /= 2) {
      tried = [...weights];
      for (const [at, i] of free.entries()) {
        const moved = (weights[i] as number) - stride * (direction[at] as number);
        tried[i] = model[i]?.isPositive ? Math.max(0, moved) : moved;
      }
      there = new LossSurface(contests, model, tried);
    }
    const gain = here.loss - there.loss;
    if (gain > 0) [weights, here] = [tried, there];
    if (gain < LEAST_GAIN) break;
  }
  return weights;
}
