import { sum } from "../../core/collections.js";
import type { Corpus } from "../../core/corpus.js";
import type { Run } from "../../core/run.js";
import { type RankedFile, rankFiles } from "../../rank/rank.js";
import { findMatches } from "../../retrieve/keyword.js";
import { parseQuery } from "../../retrieve/query.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { Named, Selection } from "../select/selection.js";
import { addWholeFiles, allFit } from "./named.js";
import { reportNamed, shortfall } from "./omissions.js";
import { addMapped, addOverflow } from "./overflow.js";
import { addOverview } from "./overview.js";
import type { Entry, Omission, Plan } from "./plan.js";
import { leastValue, loadRelevant } from "./relevance.js";
import { addRelevant } from "./relevant-code.js";
import type { Sheets } from "./sheet.js";

export interface Brief {
  corpus: Corpus;
  sheets: Sheets;
  selection: Selection;
  task: string;
  run: Run;
}

export interface Outcome {
  ranking: RankedFile[];
  warnings: string[];
  /** Left out like the plan's own omissions, but not worth a line of the prompt. */
  unlisted?: Omission[];
}

/** Fills a plan. All but named files stay below `limit`, which leaves the maps their share. */
export type Strategy = (plan: Plan, limit: number) => Promise<Outcome>;

const MAX_RANKED_FILES = 300;

/** Does the work that no budget affects, so that a plan can be redone cheaply. */
export async function chooseStrategy(brief: Brief): Promise<Strategy> {
  const { corpus, selection, task, run } = brief;
  if (task === "") return (plan, limit) => planWithoutTask(brief, plan, limit);

  const query = parseQuery(task);
  const matches = await findMatches(corpus, selection.scope, query, run);
  if (matches.length === 0) {
    run.warn("No file matches the task's words. Try the names that the code would use.");
    return (plan, limit) => planWithoutTask(brief, plan, limit);
  }
  const ranking = rankFiles(matches, query, MAX_RANKED_FILES);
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
    const used = inside.length > 0 ? rankFiles(inside, query, MAX_RANKED_FILES) : ranking;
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

async function planWithoutTask({ sheets, selection }: Brief, plan: Plan, limit: number): Promise<Outcome> {
  const { isExplicit, scope, mapped } = selection;
  const named = isExplicit
    ? selection.named
    : scope.map((file): Named => ({ file, literal: false, reason: "in the workspace" }));
  const isVast = sum(scope, ({ size }) => size) > plan.room * 16;
  if (isExplicit || (!isVast && (await allFit(plan, sheets, named)))) {
    const overflow = await addWholeFiles(plan, sheets, named);
    // Named files may have eaten into the maps' share. The rest of them still come first.
    const rest = Math.max(limit, plan.used + (plan.room - plan.used) * 0.9);
    await addOverflow(plan, sheets, overflow, mapped.length > 0 ? (plan.used + rest) / 2 : rest);
    const warnings = mapWarnings(await addMapped(plan, sheets, mapped, rest));
    reportNamed(plan, named);
    const count = `${formatNumber(overflow.length)} of ${plural(named.length, "chosen file")}`;
    const advice = "Raise the limits, or give a task to choose by.";
    if (overflow.length > 0) warnings.unshift(`${count} did not fit whole. ${advice}`);
    return { ranking: [], warnings };
  }
  await addOverview(plan, sheets, scope, limit);
  const isWhole = (entry: Entry | undefined): boolean => entry?.sheet.isWhole(entry.ranges) ?? false;
  return {
    unlisted: scope
      .filter(({ path }) => !isWhole(plan.entries.get(path)))
      .map(({ path }) => shortfall(plan, path)),
    ranking: [],
    warnings: ["The workspace does not fit, so this is an overview. Give a task or name paths to see code."],
  };
}

function mapWarnings(cut: number): string[] {
  return cut > 0 ? [`Not all signatures fit for ${plural(cut, "file")} that a map pattern matches.`] : [];
}
