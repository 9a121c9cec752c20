import { maxOf } from "../../core/collections.js";
import type { Warning } from "../../core/notice.js";
import type { RankedCandidate } from "../../rank/ranked-file.js";
import type { Ranker } from "../../rank/ranker.js";
import { companionsIn } from "../../snapshot/graph-paths.js";
import type { NamedFile } from "../select/selection.js";
import type { Knapsack } from "./knapsack/knapsack.js";
import { addWholeFiles, allFit, requestsOf } from "./named.js";
import { dropShownMisses, isShown, reportNamed } from "./omissions.js";
import { addMapped, addOverflow, addRest, mapWarnings } from "./overflow.js";
import type { Plan } from "./plan.js";
import type { PlanContext, PlanResult } from "./plan-context.js";

export interface TaskRanking {
  ranker: Ranker;
  knapsack: Knapsack;
  ranking: RankedCandidate[];
}

interface Task {
  /** The ranking as if no file were named. */
  alone: TaskRanking;
  /** The ranking with the named files' neighbours boosted. */
  favouring: TaskRanking;
  addFacts(plan: Plan): Warning[];
}

/** The shares of the room that each kind gets before the task's code. They get more afterwards if room is left. */
const SHARES = { mapped: 0.3, overflow: 0.4, folder: 0.6 };
/** How many individually named files bring what they use, their tests and their documents. */
const MAX_COMPANION_TARGETS = 20;

/**
 * Plans a task together with named or mapped files. If there is room, the pack has everything that the task alone would
 * show and everything that is named, so naming more never shows less. Otherwise the task fills the room that the named
 * files leave.
 */
export async function planTaskWithNames(
  plan: Plan,
  context: PlanContext,
  { alone, favouring, addFacts }: Task,
  limit: number,
): Promise<PlanResult> {
  const { loader, selection } = context;
  const upTo = (share: number): number => plan.used + (limit - plan.used) * share;
  const trial = plan.trial();
  addFacts(trial);
  await alone.knapsack.fill(trial, alone.ranking, limit);

  const requests = requestsOf(selection.named);
  const literal = requests.filter((each) => each.literal);
  const grouped = requests.filter((each) => !each.literal);
  const overflow = await addWholeFiles(plan, loader, literal);
  const users = literal.slice(0, MAX_COMPANION_TARGETS).flatMap(({ file }) => {
    const entry = plan.entries.get(file.path);
    return entry?.ranges.length ? { ...entry } : [];
  });
  // If a folder does not fit, the files that match the task are worth more than the smallest ones.
  const waiting = (await allFit(plan, loader, grouped))
    ? await addWholeFiles(plan, loader, grouped)
    : grouped;
  await addMapped(plan, loader, selection.mapped, upTo(SHARES.mapped));
  await addOverflow(plan, loader, overflow, upTo(SHARES.overflow));
  const warnings = addFacts(plan);

  const inside = await rankAmong(favouring, [...overflow, ...waiting]);
  if (inside.length > 0) {
    warnings.push("The named files exceed the limits, so the task chose among them.");
    const insideLimit = Math.max(upTo(SHARES.folder), limit - plan.adoptionCost(trial));
    await favouring.knapsack.fill(plan, inside, insideLimit);
  }
  if (!plan.adopt(trial, limit)) await favouring.knapsack.fill(plan, favouring.ranking, limit);

  // What is still cut gets all that the task has left.
  await addMapped(plan, loader, selection.mapped, upTo(SHARES.mapped));
  const cut = bestFirst([...overflow, ...waiting], inside).filter((each) => !isShown(plan, each));
  await addOverflow(plan, loader, cut, upTo(SHARES.overflow));
  await addRest(plan, loader, cut, limit);
  warnings.push(...mapWarnings(await addMapped(plan, loader, selection.mapped, limit)));
  await alone.knapsack.addUsedBy(plan, users, limit);
  await addCompanions(plan, context, { ranker: alone.ranker, named: literal }, limit);
  dropShownMisses(plan);
  reportNamed(plan, selection.named);
  return { ranking: favouring.ranking, warnings: [...warnings, ...(await alone.knapsack.warningsFor(plan))] };
}

async function rankAmong({ knapsack }: TaskRanking, named: readonly NamedFile[]): Promise<RankedCandidate[]> {
  if (named.length === 0) return [];
  const paths = new Set(named.map(({ file }) => file.path));
  return knapsack.best({ limit: knapsack.reach, acceptsFile: ({ path }) => paths.has(path) });
}

/** In the ranking's order, and then the smallest first. */
function bestFirst(named: readonly NamedFile[], ranking: readonly RankedCandidate[]): NamedFile[] {
  const ranks = new Map(ranking.map(({ file }, rank) => [file.path, rank]));
  const rankOf = ({ file }: NamedFile): number => ranks.get(file.path) ?? ranking.length + file.size;
  return named.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Adds the chunk that best matches the task, from each test and document of the named files. */
async function addCompanions(
  plan: Plan,
  { corpus, loader, selection }: PlanContext,
  { ranker, named }: { ranker: Ranker; named: readonly NamedFile[] },
  limit: number,
): Promise<void> {
  if (named.length === 0) return;
  const companions = companionsIn(await corpus.table(), selection.scope);
  const paths = new Set(
    named
      .slice(0, MAX_COMPANION_TARGETS)
      .flatMap(({ file }) => [...companions.testsOf(file), ...companions.docsOf(file)]),
  );
  if (paths.size === 0) return;
  const ranking = await ranker.bestCandidates({
    limit: paths.size,
    acceptsFile: ({ path }) => paths.has(path),
  });
  for (const { file, chunks } of ranking.filter(({ file }) => !selection.fixed.has(file))) {
    const matches = chunks.filter(({ isMatch }) => isMatch);
    const most = maxOf(matches.map(({ probability }) => probability));
    const best = matches.find(({ probability }) => probability === most);
    if (!best) continue;
    const inclusion = { packFile: await loader.open(file), reasons: ["belongs with a named file"] };
    plan.addSource(inclusion, [{ startLine: best.startLine, endLine: best.endLine }], limit);
  }
}
