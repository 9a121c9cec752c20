import { getOrCreate, groupBy } from "../../core/collections.js";
import { isTypeWithMembers } from "../../core/outline.js";
import { type Confidence, keyOf, type Mention, type Place } from "../../graph/graph.js";
import { isDocument } from "../../graph/guesses.js";
import { isOverridable } from "../../graph/override-rules.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { dispatchTargetsOf } from "../../snapshot/dispatch.js";
import {
  basesOf,
  type HierarchySources,
  implementationsOf,
  type Relative,
} from "../../snapshot/hierarchy.js";
import { type Call, type CallNode, CallNodes } from "./call-nodes.js";
import { receiversOf } from "./go-channels.js";
import { constructorOf, isEntry, runnersOf } from "./type-entries.js";
import { UntypedCalls } from "./untyped-calls.js";

/** The nodes that one mention may lead to, with one kind of call. */
interface Callees {
  nodes: readonly CallNode[];
  kind: Call["kind"];
  confidence: Confidence;
}

const KINDS: Partial<Record<Mention["kind"], Call["kind"]>> = {
  call: "call",
  use: "use",
  type: "use",
  route: "route",
  event: "event",
  string: "string",
  template: "template",
};
/** The extra cost of a guessed call, and of a target that is named but not called. */
const [GUESS_COST, USE_COST] = [1.5, 0.5];

/** Interprets the graph's mentions as control flow. Results are cached, so create one per request. */
export class CallGraph {
  readonly nodes: CallNodes;
  readonly #untyped: UntypedCalls;
  readonly #mentions = new Map<string, Promise<Map<CallNode, Mention[]>>>();
  readonly #from = new Map<CallNode, Promise<Call[]>>();
  readonly #into = new Map<CallNode, Promise<Call[]>>();

  /** `admits` says which files control may pass through. */
  constructor(
    readonly sources: HierarchySources & { corpus: Corpus },
    private readonly admits: (path: string) => boolean,
  ) {
    this.nodes = new CallNodes(sources.corpus, sources.symbols);
    this.#untyped = new UntypedCalls(this.nodes, sources);
  }

  /** Returns a symbol's node or, for a file, the nodes of its top-level code. */
  async nodesAt(place: Place): Promise<CallNode[]> {
    await this.sources.symbols.load([place.path]);
    if (place.symbol !== undefined) return [this.nodes.of(place)];
    const loose = [...(await this.#mentionsIn(place.path)).keys()].filter(({ symbol }) => !symbol);
    return loose.length > 0 ? loose : [this.nodes.around(place.path, 1)];
  }

  /** Returns the cheapest call to each of a node's callees, sorted by line. */
  callsFrom(node: CallNode): Promise<Call[]> {
    return getOrCreate(this.#from, node, async () => {
      const mentions = (await this.#mentionsIn(node.place.path)).get(node) ?? [];
      const calls = await this.#callsOf(node, mentions);
      for (const { line, nodes } of await this.#untyped.within(node, mentions))
        calls.push(...this.#callsTo({ nodes, kind: "call", confidence: "guessed" }, node, line));
      if (calls.length === 0) return this.#callsToOverrides(node);
      return cheapestOf(calls, "to").sort((a, b) => a.line - b.line);
    });
  }

  /**
   * Returns the cheapest call from each of a node's callers. Calls on untyped receivers
   * and Go channels are not found.
   */
  callsInto(node: CallNode): Promise<Call[]> {
    return getOrCreate(this.#into, node, async () => {
      const { graph, symbols } = this.sources;
      const { place, symbol } = node;
      const bases = symbol && isOverridable(symbol) ? await basesOf(place, this.sources) : [];
      const named = [place, ...bases.map((base) => base.place)];
      if (symbol?.container !== undefined && isEntry(symbol))
        named.push({ ...place, symbol: symbol.container });
      const mentions = (await graph.mentionsOf(named)).mentions.filter(
        ({ kind, path }) => KINDS[kind] && this.admits(path),
      );
      await symbols.load(mentions.map(({ path }) => path));
      const calls: Call[] = [];
      for (const base of bases.filter((each) => this.admits(each.place.path)))
        calls.push(...(await this.callsFrom(this.nodes.of(base.place))));
      for (const [from, own] of groupBy(mentions, ({ path, line }) => this.nodes.around(path, line))) {
        // The other mentions on a line are needed to judge this mention.
        const lines = new Set(own.map(({ line }) => line));
        const all = (await this.#mentionsIn(from.place.path)).get(from) ?? [];
        calls.push(
          ...(await this.#callsOf(
            from,
            all.filter(({ line }) => lines.has(line)),
          )),
        );
      }
      return cheapestOf(
        calls.filter(({ to }) => to === node),
        "from",
      );
    });
  }

  async #callsOf(from: CallNode, mentions: readonly Mention[]): Promise<Call[]> {
    await this.sources.symbols.load(mentions.map(({ target }) => target.path));
    const calls: Call[] = [];
    for (const [line, onLine] of groupBy(mentions, (mention) => mention.line)) {
      for (const mention of onLine)
        for (const callees of await this.#calleesOf(from, mention, onLine))
          calls.push(...this.#callsTo(callees, from, line));
    }
    return calls;
  }

  async #calleesOf(from: CallNode, mention: Mention, onLine: readonly Mention[]): Promise<Callees[]> {
    const { nodes, sources } = this;
    const { target, confidence } = mention;
    const [kind, symbol] = [KINDS[mention.kind] as Call["kind"], sources.symbols.at(target)];
    // Only a component or a template runs as a whole file. A route points at a file only
    // if its handler was not found.
    if (!symbol)
      return kind === "call" || kind === "template"
        ? [{ nodes: await this.nodesAt(target), kind, confidence }]
        : [];
    if (isTypeWithMembers(symbol.kind)) {
      const runners = runnersOf(target, from, onLine, sources.symbols).map((place) => nodes.of(place));
      return [
        { nodes: kind === "use" ? [] : [nodes.of(constructorOf(target, sources.symbols))], kind, confidence },
        { nodes: runners, kind: kind === "call" ? "use" : kind, confidence: "guessed" },
      ];
    }
    if (mention.kind === "type" || (kind === "route" && (await this.#isWrapped(target, onLine)))) return [];
    const site = { ...mention, path: from.place.path };
    return [
      { nodes: [nodes.of(target)], kind, confidence },
      ...this.#asImplementations(isOverridable(symbol) ? await dispatchTargetsOf(site, sources) : []),
      { nodes: await receiversOf(site, nodes, sources), kind: "event", confidence },
    ];
  }

  /** Whether another handler of the same request wraps this handler. The request then goes to the wrapper. */
  async #isWrapped(handler: Place, onLine: readonly Mention[]): Promise<boolean> {
    for (const { kind, target } of onLine) {
      if (kind !== "route" || target.symbol === undefined || keyOf(target) === keyOf(handler)) continue;
      const inside = (await this.#mentionsIn(target.path)).get(this.nodes.of(target)) ?? [];
      if (inside.some((each) => each.kind === "call" && keyOf(each.target) === keyOf(handler))) return true;
    }
    return false;
  }

  /** A member that calls nothing, such as an interface's method, leads to its overrides. */
  async #callsToOverrides(node: CallNode): Promise<Call[]> {
    const { place, symbol } = node;
    if (!symbol || !isOverridable(symbol)) return [];
    const overrides = this.#asImplementations(await implementationsOf(place, this.sources));
    return overrides.flatMap((callees) => this.#callsTo(callees, node, symbol.line));
  }

  #asImplementations(found: readonly Relative[]): Callees[] {
    return Array.from(
      groupBy(found, ({ confidence }) => confidence),
      ([confidence, group]) => ({
        nodes: group.map(({ place }) => this.nodes.of(place)),
        kind: "implementation",
        confidence,
      }),
    );
  }

  /** A call costs more the more targets it may have. */
  #callsTo({ nodes, kind, confidence }: Callees, from: CallNode, line: number): Call[] {
    const admitted = nodes.filter((to) => to !== from && this.admits(to.place.path));
    const doubt = (confidence === "guessed" ? GUESS_COST : 0) + (kind === "use" ? USE_COST : 0);
    return admitted.map((to) => ({
      from,
      to,
      line,
      kind,
      confidence,
      cost: 1 + doubt + Math.log10(admitted.length),
    }));
  }

  /** Groups a loaded file's control-flow mentions by the node that contains them. */
  #mentionsIn(path: string): Promise<Map<CallNode, Mention[]>> {
    return getOrCreate(this.#mentions, path, async () => {
      const { graph, symbols } = this.sources;
      const all = isDocument(symbols.unit(path).file) ? [] : await graph.mentionsIn(path);
      const passing = all.filter(({ kind, target }) => KINDS[kind] && this.admits(target.path));
      return groupBy(passing, ({ line }) => this.nodes.around(path, line));
    });
  }
}

function cheapestOf(calls: readonly Call[], end: "from" | "to"): Call[] {
  return Array.from(groupBy(calls, (call) => call[end]).values(), (rivals) =>
    rivals.reduce((best, each) => (each.cost < best.cost ? each : best)),
  );
}
