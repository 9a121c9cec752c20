import { groupBy } from "../../core/collections.js";
import type { LineRange } from "../../core/outline.js";
import { coversLine } from "../../core/ranges.js";
import type { Call, CallNode } from "./call-nodes.js";

/** A node at its position in a chain or a tree. A starting step has no caller and no call. */
export interface Step {
  node: CallNode;
  depth: number;
  caller?: Step;
  call?: Call;
}

export function stepAfter(caller: Step, call: Call): Step {
  return { node: call.to, depth: caller.depth + 1, caller, call };
}

/** Lists the steps from the start to this step. */
export function stepsTo(last: Step): Step[] {
  const steps: Step[] = [];
  for (let step: Step | undefined = last; step; step = step.caller) steps.push(step);
  return steps.reverse();
}

/** Sorts steps in depth-first preorder. Steps with the same caller keep their order. */
export function inPreorder(steps: readonly Step[]): Step[] {
  const callees = groupBy(steps, ({ caller }) => caller);
  const below = (caller: Step | undefined): Step[] =>
    (callees.get(caller) ?? []).flatMap((step) => [step, ...below(step)]);
  return below(undefined);
}

/** Returns the lines on which a step calls the steps after it. */
export function callLinesOf(step: Step, steps: readonly Step[]): number[] {
  return steps.flatMap(({ caller, call }) => (caller === step && call ? call.line : []));
}

/** Returns the overload of a step that makes the next call. */
export function bodyOf(step: Step, steps: readonly Step[]): LineRange {
  const { ranges } = step.node;
  const [lead = 0] = ranges.length > 1 ? callLinesOf(step, steps) : [];
  return ranges.find((range) => coversLine([range], lead)) ?? (ranges[0] as LineRange);
}
