import type { CorpusFile } from "../../core/corpus.js";
import { type RankedFile, rankFiles } from "../../rank/rank.js";
import { findMatches, type Match } from "../../retrieve/keyword.js";
import { parseQuery, type Query } from "../../retrieve/query.js";
import { thin } from "../collapse/thin.js";
import { chosenFiles, type Selection } from "../select/selection.js";
import type { Brief, Strategy } from "./brief.js";
import { addWholeFiles, allFit } from "./named.js";
import { reportNamed } from "./omissions.js";
import { addMapped, addOverflow, mapWarnings } from "./overflow.js";
import { leastValue, loadRelevant } from "./relevance.js";
import { addRelevant } from "./relevant-code.js";
import { withoutTask } from "./without-task.js";

const MAX_RANKED_FILES = 300;

/** Does the work that no budget affects, so that a plan can be redone cheaply. */
export async function chooseStrategy(brief: Brief): Promise<Strategy> {
  const { corpus, task, run } = brief;
  const selection = await thinSelection(brief);
  if (task === "") return withoutTask(brief, selection);

  const query = parseQuery(task);
  const matches = await findMatches(corpus, selection.scope, query, run);
  if (matches.length === 0) {
    run.warn("No file matches the task's words. Try the names that the code would use.");
    return withoutTask(brief, selection);
  }
  const ranking = await rank(brief, matches, query);
  return async (plan, limit) => {
    const { sheets } = brief;
    const overflow = await addWholeFiles(
      plan,
      sheets,
      selection.named.filter(({ literal }) => literal),
    );
    const grouped = selection.named.filter(({ literal }) => !literal);
    // Of a folder that does not fit, the task's files are worth more than its smallest.
    if (await allFit(plan, sheets, grouped)) await addWholeFiles(plan, sheets, grouped);
    else for (const named of grouped) overflow.push(named);
    const warnings = mapWarnings(
      await addMapped(plan, sheets, selection.mapped, plan.used + (limit - plan.used) * 0.3),
    );

    const within = new Set(overflow.map(({ file }) => file.path));
    const inside = matches.filter(({ file }) => within.has(file.path));
    const used = inside.length > 0 ? await rank(brief, inside, query) : ranking;
    if (inside.length > 0) warnings.push("The named files exceed the limits, so the task chose among them.");
    await addOverflow(
      plan,
      sheets,
      overflow.filter(({ literal }) => literal),
      plan.used + (limit - plan.used) * 0.4,
    );
    addRelevant(plan, await loadRelevant(brief, used, leastValue(limit)), limit);
    reportNamed(plan, selection.named);
    return { ranking: used, warnings };
  };
}

/** Only the best matches' headers are read, so a ranking that they change is made again. */
async function rank(
  { attention, collapser }: Brief,
  matches: readonly Match[],
  query: Query,
): Promise<RankedFile[]> {
  const standing = {
    attention,
    isCollapsed: (file: CorpusFile): boolean => collapser.reasonFor(file) !== undefined,
  };
  const ranking = rankFiles(matches, query, standing, MAX_RANKED_FILES);
  const trusted = collapser.keep(ranking.map(({ match }) => match.file));
  const isSound = (await collapser.inspect(trusted)).length === trusted.length;
  return isSound ? ranking : rankFiles(matches, query, standing, MAX_RANKED_FILES);
}

/** The selection without the collapsed files that its folders and patterns reach. */
async function thinSelection({ selection, collapser, budget }: Brief): Promise<Selection> {
  const kept = new Set(selection.isExplicit ? await thin(collapser, chosenFiles(selection), budget) : []);
  const named = selection.named.filter(({ file }) => kept.has(file));
  return { ...selection, named, mapped: selection.mapped.filter((file) => kept.has(file)) };
}
