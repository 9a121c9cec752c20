import { type FromFolder, seenFrom } from "../../core/current-folder.js";
import { roleOf } from "../../core/file-role.js";
import type { Skip } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { byCommand, overBudget } from "../../core/notice.js";
import type { Run } from "../../core/run.js";
import type { Place } from "../../graph/graph.js";
import { fitToBudget } from "../../pack/fit.js";
import { CallGraph } from "../../pack/flow/call-graph.js";
import { type CallNode, isRunnable } from "../../pack/flow/call-nodes.js";
import { inPreorder, type Step } from "../../pack/flow/call-tree.js";
import { addBodies, addExcerpts, hasBody } from "../../pack/flow/hop-source.js";
import type { Hop } from "../../pack/flow/hops.js";
import { describeChains, describeTree } from "../../pack/flow/hops.js";
import { ShownSteps } from "../../pack/flow/shown-steps.js";
import { endLine } from "../../pack/formats/format.js";
import { formatFrom } from "../../pack/formats/from-folder.js";
import { plain } from "../../pack/formats/plain.js";
import { PackFileLoader } from "../../pack/plan/pack-file.js";
import { Plan } from "../../pack/plan/plan.js";
import { redactedCorpus } from "../../pack/redacted-corpus.js";
import { typedAs } from "../../pack/select/typed.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../../secrets/guard.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Symbols } from "../../snapshot/symbols.js";
import { encodingWarnings } from "../../text/encodings.js";
import { largestFitting } from "../../text/fitting.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";
import { findSubjects } from "../refs/subjects.js";
import { findChain } from "./chain-search.js";
import { explainNoChain } from "./no-chain.js";
import { findTree, MAX_TREE_STEPS } from "./tree-search.js";

export interface TraceRequest {
  from: string;
  to?: string;
  /** The greatest length of a chain of calls. */
  depth?: number;
  budget: number;
  source: boolean;
  tokenizer: Tokenizer;
  secrets: SecretMode;
}

export interface Trace {
  text: string;
  tokens: number;
  /** Whether there is a chain or, without `to`, whether the start leads anywhere. */
  found: boolean;
  hops: Hop[];
  /** The number of hops that the budget had no room for. */
  omitted: number;
  skipped: Skip[];
  secrets: SecretFinding[];
}

const TREE_DEPTH = 3;
/** No hop's line is shorter than this, so the files of hops that cannot fit are not read. */
const LEAST_HOP_TOKENS = 5;

/** Traces the chain of calls from one target to another, or the tree of calls from one target. */
export async function trace(corpus: Corpus, request: TraceRequest, run: Run): Promise<Trace> {
  const { budget, tokenizer } = request;
  const guard = new SecretGuard(request.secrets);
  const files = await corpus.files();
  const symbols = new Symbols(corpus, { get: (path) => findPath(files, path) });
  const sources = { corpus, graph: await corpus.graph(), symbols };
  const placesOf = async (target?: string): Promise<Place[]> => {
    if (target === undefined) return [];
    const { subjects, isAmbiguous } = await findSubjects(target, sources);
    // A chain shows which meaning it used, but several trees need an explanation.
    if (isAmbiguous && request.to === undefined)
      run.warn({
        code: "ambiguous_target",
        message: `${guard.clean(typedAs(corpus, target))} has ${plural(subjects.length, "meaning")}, and each gets a tree.`,
        remedy: byCommand("`repobrief refs` lists them as targets."),
      });
    return subjects.flatMap(({ places }) => places);
  };
  const ends = { from: await placesOf(request.from), to: await placesOf(request.to) };
  const named = new Set([...ends.from, ...ends.to].map(({ path }) => path));
  // Tests call much that the program does not, so a chain passes through a test only if the request names it.
  const calls = new CallGraph(sources, (path) => named.has(path) || roleOf(path) !== "test");
  const { steps, notes } = await search(calls, ends, request, run);

  const loader = new PackFileLoader(redactedCorpus(corpus, guard), {
    format: formatFrom(corpus, plain),
    tokenizer,
    lineNumbers: true,
  });
  const all = await ShownSteps.load(steps.slice(0, budget / LEAST_HOP_TOKENS), calls, loader);
  const lines = notes.map((note) => guard.pass("(trace)", note));
  const describe = request.to === undefined ? describeTree : describeChains;
  const listOf = (count: number): string => {
    if (steps.length === 0) return endLine(lines.slice(0, count).join("\n"));
    const rest = count < steps.length ? `… ${plural(steps.length - count, "more hop")}\n` : "";
    return count === 0 ? "" : endLine(describe(all.first(count).hops, corpus)) + rest;
  };
  const most = all.steps.length + lines.length;
  const fits = (count: number): boolean => tokenizer.count(listOf(count)) <= budget;
  const count = fits(most) ? most : largestFitting(most, fits);
  const [shown, list] = [all.first(count), listOf(count)];
  const { text, tokens, plan } = await fitToBudget(budget, tokenizer.count(list), async (room) => {
    const plan = new Plan(room, Number.POSITIVE_INFINITY);
    const text = list + (request.source ? sourceOf(shown, plan, corpus) : "");
    return { text, tokens: tokenizer.count(text), plan };
  });

  const omitted = steps.length - shown.steps.length;
  if (omitted > 0 || count < lines.length)
    run.warn(
      overBudget(
        `The budget has no room for ${omitted > 0 ? plural(omitted, "hop") : "all of the answer"}. Raise it.`,
      ),
    );
  const cut = shown.steps.filter((step) => request.source && !hasBody(plan, shown, step)).length;
  if (cut > 0)
    run.warn(overBudget(`The budget has no room for the whole source of ${plural(cut, "hop")}. Raise it.`));
  await shown.audit(corpus, guard);
  for (const { packFile, ranges } of plan.entries.values())
    guard.checkText(packFile.file.path, await corpus.text(packFile.file), ranges);
  for (const warning of encodingWarnings(
    shown.steps.map((step) => shown.fileOf(step).file),
    corpus,
  ))
    run.warn(warning);
  return {
    text,
    tokens,
    found: steps.some(({ call }) => call),
    hops: shown.hops,
    omitted,
    skipped: [...(await corpus.skipped())],
    secrets: guard.report(run),
  };
}

/** Searches for the chain or tree. `notes` explain why there are no steps. */
async function search(
  calls: CallGraph,
  ends: Record<"from" | "to", readonly Place[]>,
  { from, to, depth }: TraceRequest,
  run: Run,
): Promise<{ steps: Step[]; notes: string[] }> {
  const [starts, goals] = [await nodesAt(ends.from, calls), await nodesAt(ends.to, calls)];
  if (to === undefined) {
    const runnable = starts.filter(isRunnable);
    const steps = await findTree(calls, runnable.length > 0 ? runnable : starts, depth ?? TREE_DEPTH);
    if (steps.length >= MAX_TREE_STEPS)
      run.warn(
        `The tree is not followed past the depth at which it has ${formatNumber(MAX_TREE_STEPS)} hops.`,
      );
    return { steps, notes: [] };
  }
  const maxLength = depth ?? Number.POSITIVE_INFINITY;
  const found = await findChain(calls, { starts, goals }, maxLength);
  if (found.steps.length > 0) return { steps: found.steps, notes: [] };
  const reverse = await findChain(calls, { starts: goals, goals: starts }, maxLength);
  return { steps: [], notes: explainNoChain({ from, to, depth }, found, reverse.steps.length > 0, run) };
}

async function nodesAt(places: readonly Place[], calls: CallGraph): Promise<CallNode[]> {
  const nodes = new Set<CallNode>();
  for (const place of places) for (const node of await calls.nodesAt(place)) nodes.add(node);
  return [...nodes];
}

/** Renders the hops' source, with the files in the order of their first hops. */
function sourceOf(shown: ShownSteps, plan: Plan, place: FromFolder): string {
  addExcerpts(plan, shown, plan.room);
  addBodies(plan, shown, plan.room);
  return [...new Set(inPreorder(shown.steps).map((step) => shown.fileOf(step)))]
    .flatMap((packFile) =>
      plan
        .rangesOf(packFile)
        .map((range) => `\n${plain.block(seenFrom(place, packFile.sourceBlock(range))).slice(0, -1)}`),
    )
    .join("");
}
