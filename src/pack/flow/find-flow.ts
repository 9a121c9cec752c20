import { sum } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import type { Ranker } from "../../rank/ranker.js";
import { PARSE_BYTES } from "../../rank/scorer.js";
import { softmax } from "../../rank/weights.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Symbols } from "../../snapshot/symbols.js";
import type { PackFileLoader } from "../plan/pack-file.js";
import { BeamSearch, type Chain } from "./beam.js";
import { CallGraph } from "./call-graph.js";
import { type CallNode, isRunnable } from "./call-nodes.js";
import { type Step, stepAfter } from "./call-tree.js";
import { expectedOf } from "./chain-score.js";
import type { FlowQuestion } from "./question.js";
import { Relevance } from "./relevance.js";
import { ShownSteps } from "./shown-steps.js";

export interface FlowSources {
  corpus: Corpus;
  loader: PackFileLoader;
  /** The files that a hop may lie in, sorted by path. */
  scope: readonly CorpusFile[];
}

export interface Flow {
  /** The best chain, followed by the chains that add to it. */
  all: ShownSteps;
  best: ShownSteps;
}

/** The search starts from the symbols of this many top-ranked files. */
const SEED_FILES = 30;
const MAX_CHAINS = 4;
/** A further chain is shown if its new hops are, on average, at least this likely to be wanted. */
const LEAST_PROBABILITY = 0.05;

/**
 * Finds the chains of calls that best answer a question. Returns undefined if the
 * matching code calls nothing.
 */
export async function findFlow(
  question: FlowQuestion,
  ranker: Ranker,
  { corpus, loader, scope }: FlowSources,
): Promise<Flow | undefined> {
  // The team index is not supported, as it would need a separate request for each file on the chain.
  if (scope.some(({ repo }) => repo !== "")) return undefined;
  const admits = (path: string): boolean =>
    !/^(test|doc|vendored)$/.test(roleOf(path)) && findPath(scope, path) !== undefined;
  const ranked = await ranker.bestCandidates({ limit: SEED_FILES, acceptsFile: ({ path }) => admits(path) });
  const [focus, files] = [ranked.map(({ file }) => file), await corpus.files()];
  const graph = await corpus.graph({ focus, maxParseBytes: PARSE_BYTES.fewFiles });
  const symbols = new Symbols(corpus, { get: (path) => findPath(files, path) });
  const calls = new CallGraph({ corpus, graph, symbols }, admits);
  await symbols.load(focus.map(({ path }) => path));
  const seeds = new Set(
    focus.flatMap(({ path }) =>
      symbols.unit(path).outline.symbols.map(({ line }) => calls.nodes.around(path, line)),
    ),
  );
  const search = new BeamSearch(calls, await Relevance.of(question, ranked, calls), expectedOf(question));
  const chains = chooseChains(await search.around([...seeds].filter(isRunnable)));
  if (!chains[0]) return undefined;
  const all = await ShownSteps.load(merge(chains), calls, loader);
  return { all, best: all.first(chains[0].nodes.length) };
}

/**
 * Chooses the best chain, and then repeatedly the chain whose new nodes are likeliest to be part of the flow.
 */
function chooseChains(found: readonly Chain[]): Chain[] {
  const probabilities = softmax(found.map(({ score }) => score));
  const gains = new Map<CallNode, number>();
  for (const [at, { nodes }] of found.entries())
    for (const node of nodes)
      gains.set(node, (gains.get(node) ?? -LEAST_PROBABILITY) + (probabilities[at] as number));
  const gainOf = ({ nodes }: Chain): number => sum(nodes, (node) => gains.get(node) ?? 0);
  const chosen: Chain[] = [];
  for (let next = found[0]; next && chosen.length < MAX_CHAINS; ) {
    chosen.push(next);
    for (const node of next.nodes) gains.delete(node);
    next = found.reduce((best, each) => (gainOf(each) > gainOf(best) ? each : best));
    if (gainOf(next) <= 0) break;
  }
  return chosen;
}

/** Merges the chains into one tree. A chain that joins an earlier chain repeats the hop where they meet. */
function merge(chains: readonly Chain[]): Step[] {
  const steps: Step[] = [];
  const stepAt = (node: CallNode): Step | undefined => steps.find((step) => step.node === node);
  for (const call of chains.flatMap(({ calls }) => calls)) {
    if (!stepAt(call.from)) steps.push({ node: call.from, depth: 0 });
    const caller = stepAt(call.from) as Step;
    if (!steps.some((step) => step.caller === caller && step.node === call.to))
      steps.push(stepAfter(caller, call));
  }
  return steps;
}
