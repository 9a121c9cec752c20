import type { CallGraph } from "../../pack/flow/call-graph.js";
import { type Call, type CallNode, isRunnable } from "../../pack/flow/call-nodes.js";
import { type Step, stepAfter } from "../../pack/flow/call-tree.js";

export const MAX_TREE_STEPS = 2000;

/**
 * Finds what the starts reach, breadth first. Each node appears once, under its
 * nearest and most certain caller.
 */
export async function findTree(
  graph: CallGraph,
  starts: readonly CallNode[],
  depth: number,
): Promise<Step[]> {
  const steps = new Map(starts.map((node): [CallNode, Step] => [node, { node, depth: 0 }]));
  let level = [...steps.values()];
  for (let left = depth; left > 0 && level.length > 0 && steps.size < MAX_TREE_STEPS; left--) {
    const next = new Map<CallNode, Step>();
    for (const caller of level) {
      for (const call of await graph.callsFrom(caller.node)) {
        const rival = next.get(call.to)?.call;
        if (steps.has(call.to) || (rival && rival.cost <= call.cost) || (await isData(call, graph))) continue;
        // Deleting first moves a replaced step after its new siblings.
        next.delete(call.to);
        next.set(call.to, stepAfter(caller, call));
      }
    }
    level = [...next.values()];
    for (const step of level) steps.set(step.node, step);
  }
  return [...steps.values()];
}

/**
 * Whether a call only reads a value. A table of callbacks or a route's address does
 * not count, as it leads to code.
 */
async function isData({ kind, to }: Call, graph: CallGraph): Promise<boolean> {
  if (isRunnable(to) || (kind !== "use" && kind !== "implementation")) return false;
  return !(await graph.callsFrom(to)).some((call) => call.kind !== "call" && isRunnable(call.to));
}
