import { getOrCreate, groupBy } from "../../core/collections.js";
import { keyOf, type Usage } from "../../graph/graph.js";
import { hasGeneratedText } from "../../text/generated.js";
import type { CallGraph } from "./call-graph.js";
import { type Call, type CallNode, isRunnable } from "./call-nodes.js";
import { type Expected, scoreChain } from "./chain-score.js";
import type { Relevance } from "./relevance.js";

export interface Chain {
  nodes: CallNode[];
  calls: Call[];
  score: number;
}

const SEEDS = 24;
/** How many chains of one length are kept, and how many of those may share their growing end. */
const [WIDTH, PER_END] = [30, 2];
/** The most calls that are added before a seed, and after it. */
const ROUNDS = { from: 4, to: 7 };
/** A function with more callers than this is a utility, so there is no telling which caller is meant. */
const MAX_CALLERS = 40;

/** Grows chains of calls around the best nodes, first back to their callers and then on to their callees. */
export class BeamSearch {
  readonly #handlers: ReadonlySet<string>;
  readonly #usages = new Map<string, Usage[]>();
  readonly #generated = new Map<string, Promise<boolean>>();

  constructor(
    private readonly graph: CallGraph,
    private readonly relevance: Relevance,
    private readonly expected: Expected,
  ) {
    this.#handlers = new Set(graph.sources.graph.routes().map(({ handler }) => keyOf(handler)));
  }

  /** Returns every chain that survived a round and ends in runnable code, best first. */
  async around(candidates: readonly CallNode[]): Promise<Chain[]> {
    const single: Chain[] = [];
    for (const node of candidates)
      if (!(await this.#isGenerated(node))) single.push(await this.#chainOf([node], []));
    const heads = await this.#grow(single.sort(byScore).slice(0, SEEDS), "from");
    const all = (await this.#grow(heads, "to")).filter(
      ({ nodes, calls }) => calls.length > 0 && isRunnable(nodes.at(-1) as CallNode),
    );
    return distinct(all).sort(byScore);
  }

  async #grow(chains: readonly Chain[], side: "from" | "to"): Promise<Chain[]> {
    const all = [...chains];
    let beam = chains;
    for (let left = ROUNDS[side]; left > 0; left--) {
      const longer: Chain[] = [];
      for (const chain of beam) longer.push(...(await this.#extend(chain, side)));
      const byEnd = groupBy(longer.sort(byScore), ({ nodes }) => nodes.at(side === "to" ? -1 : 0));
      beam = [...byEnd.values()]
        .flatMap((rivals) => rivals.slice(0, PER_END))
        .sort(byScore)
        .slice(0, WIDTH);
      all.push(...beam);
    }
    return all;
  }

  async #extend({ nodes, calls }: Chain, side: "from" | "to"): Promise<Chain[]> {
    const [first, last] = [nodes[0], nodes.at(-1)] as [CallNode, CallNode];
    if (side === "from" && this.#callersOf(first) > MAX_CALLERS) return [];
    const longer: Chain[] = [];
    for (const call of await (side === "to" ? this.graph.callsFrom(last) : this.graph.callsInto(first))) {
      const added = call[side];
      const all = side === "to" ? [...calls, call] : [call, ...calls];
      if (nodes.includes(added) || !this.#isOneRequest(all) || (await this.#isGenerated(added))) continue;
      longer.push(await this.#chainOf(side === "to" ? [...nodes, added] : [added, ...nodes], all));
    }
    return longer;
  }

  /**
   * A route that a handler or its page names is usually a link or a redirect, which starts a different flow.
   */
  #isOneRequest(calls: readonly Call[]): boolean {
    const served = calls.findIndex(
      ({ from, to, kind }) => this.#isHandler(from) || (kind === "template" && !to.symbol),
    );
    return served < 0 || calls.findLastIndex(({ kind }) => kind === "route") < served;
  }

  async #chainOf(nodes: CallNode[], calls: Call[]): Promise<Chain> {
    const fits = await Promise.all(nodes.map((node) => this.relevance.fitOf(node)));
    const startsAtHandler = this.#isHandler(nodes[0] as CallNode);
    return { nodes, calls, score: scoreChain({ fits, calls, startsAtHandler }, this.expected) };
  }

  #isHandler({ place }: CallNode): boolean {
    return this.#handlers.has(keyOf(place));
  }

  #callersOf({ place: { path, symbol = -1 } }: CallNode): number {
    const usages = getOrCreate(this.#usages, path, () => this.graph.sources.graph.usagesOf([path])[0] ?? []);
    return usages[symbol]?.references ?? 0;
  }

  #isGenerated({ place: { path } }: CallNode): Promise<boolean> {
    return getOrCreate(this.#generated, path, async () =>
      hasGeneratedText((await this.graph.nodes.linesOf(path)).text),
    );
  }
}

/** Removes duplicates, since one chain can grow from several of its nodes. */
function distinct(chains: readonly Chain[]): Chain[] {
  const ids = new Map<CallNode, number>();
  const keyOfChain = ({ nodes }: Chain): string =>
    nodes.map((node) => getOrCreate(ids, node, () => ids.size)).join();
  return [...new Map(chains.map((chain) => [keyOfChain(chain), chain])).values()];
}

function byScore(a: Chain, b: Chain): number {
  return b.score - a.score;
}
