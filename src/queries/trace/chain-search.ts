import { countLeading, getOrCreate } from "../../core/collections.js";
import type { CallGraph } from "../../pack/flow/call-graph.js";
import type { Call, CallNode } from "../../pack/flow/call-nodes.js";
import { type Step, stepAfter, stepsTo } from "../../pack/flow/call-tree.js";

/** A path from one end of the search to a node. */
interface Path {
  node: CallNode;
  cost: number;
  length: number;
  /** The last call on the path, and the path before it. */
  last?: { call: Call; before: Path };
}

/** How far the search from one end got. */
export interface Reached {
  /** The number of nodes reached, not counting the ends. */
  count: number;
  /** Whether nothing was left to follow. */
  isComplete: boolean;
  /** The nodes that lead no further, nearest first. */
  deadEnds: CallNode[];
}

export interface ChainSearch {
  /** The list is empty if there is no chain. */
  steps: Step[];
  forward: Reached;
  backward: Reached;
}

/** The search gives up after following this many nodes. */
export const MAX_FOLLOWED = 4000;
const FOLLOWED_TO_EXPLAIN = 100;

/** Dijkstra's search from one end. */
class Side implements Reached {
  readonly deadEnds: CallNode[] = [];
  /** The priority queue, with the cheapest path last. */
  readonly queue: Path[] = [];
  /** The best paths to each node. With a length limit, shorter paths are kept as well as the cheapest. */
  readonly paths = new Map<CallNode, Path[]>();
  #isCut = false;

  constructor(
    private readonly ends: readonly CallNode[],
    private readonly far: "from" | "to",
    private readonly maxLength: number,
  ) {
    for (const node of ends.toReversed()) this.#add({ node, cost: 0, length: 0 });
  }

  get count(): number {
    return this.paths.size - this.ends.length;
  }

  get isComplete(): boolean {
    return this.queue.length === 0 && !this.#isCut;
  }

  get leastCost(): number {
    return this.queue.at(-1)?.cost ?? Number.POSITIVE_INFINITY;
  }

  /** Extends the cheapest queued path by one call, and returns the resulting paths. */
  async advance(graph: CallGraph): Promise<Path[]> {
    const before = this.queue.pop() as Path;
    const calls = await (this.far === "to" ? graph.callsFrom(before.node) : graph.callsInto(before.node));
    if (calls.length === 0 && !this.deadEnds.includes(before.node)) this.deadEnds.push(before.node);
    if (before.length === this.maxLength) {
      this.#isCut ||= calls.length > 0;
      return [];
    }
    return calls.map((call) => {
      const [cost, length] = [before.cost + call.cost, before.length + 1];
      return this.#add({ node: call[this.far], cost, length, last: { call, before } });
    });
  }

  #add(path: Path): Path {
    const known = getOrCreate(this.paths, path.node, () => []);
    const isBounded = Number.isFinite(this.maxLength);
    if (known.some(({ cost, length }) => cost <= path.cost && (!isBounded || length <= path.length)))
      return path;
    known.push(path);
    this.queue.splice(
      countLeading(this.queue, ({ cost }) => cost >= path.cost),
      0,
      path,
    );
    return path;
  }
}

/** Finds the cheapest chain of at least one call from any start to any goal, by bidirectional search. */
export async function findChain(
  graph: CallGraph,
  { starts, goals }: Record<"starts" | "goals", readonly CallNode[]>,
  maxLength: number,
): Promise<ChainSearch> {
  const [forward, backward] = [new Side(starts, "to", maxLength), new Side(goals, "from", maxLength)];
  let best: { cost: number; head?: Path; tail?: Path } = { cost: Number.POSITIVE_INFINITY };
  // Some calls are visible only from their callers, so the forward search continues
  // when the backward search ends.
  const bound = (): number => forward.leastCost + (backward.queue.length > 0 ? backward.leastCost : 0);
  for (let left = MAX_FOLLOWED; left > 0 && bound() < best.cost; left--) {
    const isForward = backward.queue.length === 0 || forward.queue.length <= backward.queue.length;
    const [near, far] = isForward ? [forward, backward] : [backward, forward];
    for (const path of await near.advance(graph)) {
      for (const other of far.paths.get(path.node) ?? []) {
        const cost = path.cost + other.cost;
        if (cost >= best.cost || path.length + other.length > maxLength) continue;
        best = isForward ? { cost, head: path, tail: other } : { cost, head: other, tail: path };
      }
    }
  }
  // Without a chain, the search goes further backwards, since the goal's outermost callers
  // show where a link is missing.
  for (let left = best.head ? 0 : FOLLOWED_TO_EXPLAIN; left > 0 && backward.queue.length > 0; left--)
    await backward.advance(graph);
  const calls = [...callsOf(best.head).reverse(), ...callsOf(best.tail)];
  const [first] = calls;
  const steps = first ? stepsTo(calls.reduce(stepAfter, { node: first.from, depth: 0 })) : [];
  return { steps, forward, backward };
}

/** Lists a path's calls, last call first. */
function callsOf(path: Path | undefined): Call[] {
  const calls: Call[] = [];
  for (let last = path?.last; last; last = last.before.last) calls.push(last.call);
  return calls;
}
