import type { LineRange } from "../../core/outline.js";
import type { Plan } from "../plan/plan.js";
import { bodyOf, callLinesOf, type Step } from "./call-tree.js";
import type { ShownSteps } from "./shown-steps.js";

/** The number of lines kept after a declaration, and on each side of a call line. */
const CONTEXT_LINES = 2;
/** A symbol's other overloads are often not part of the flow, so only a few are shown. */
const MAX_OVERLOADS = 3;
const REASONS = ["a hop of the flow"];

/** Adds each step's declaration and call lines, as far as they fit. */
export function addExcerpts(plan: Plan, shown: ShownSteps, limit: number): void {
  for (const step of shown.steps) {
    const body = bodyOf(step, shown.steps);
    const heads = overloadsOf(step, shown).map((range) => windowIn(range, range.startLine));
    const callLines = callLinesOf(step, shown.steps).map((line) =>
      windowIn(step.node.ranges.find(({ endLine }) => line <= endLine) ?? body, line),
    );
    plan.addSource({ packFile: shown.fileOf(step), reasons: REASONS }, [...heads, ...callLines], limit);
  }
}

/** Adds the steps' whole bodies, the shortest first, as far as they fit. */
export function addBodies(plan: Plan, shown: ShownSteps, limit: number): void {
  const bodies = shown.steps.flatMap((step) =>
    overloadsOf(step, shown).map((range) => ({ packFile: shown.fileOf(step), range })),
  );
  const lengthOf = ({ startLine, endLine }: LineRange): number => endLine - startLine;
  for (const { packFile, range } of bodies.sort((a, b) => lengthOf(a.range) - lengthOf(b.range)))
    plan.addSource({ packFile, reasons: REASONS }, [range], limit);
}

export function hasBody(plan: Plan, shown: ShownSteps, step: Step): boolean {
  return plan.unseen(shown.fileOf(step), [bodyOf(step, shown.steps)]).length === 0;
}

function overloadsOf(step: Step, { steps }: ShownSteps): LineRange[] {
  return [...new Set([bodyOf(step, steps), ...step.node.ranges])].slice(0, MAX_OVERLOADS);
}

function windowIn({ startLine, endLine }: LineRange, line: number): LineRange {
  return {
    startLine: Math.max(startLine, line - CONTEXT_LINES),
    endLine: Math.min(endLine, line + CONTEXT_LINES),
  };
}
