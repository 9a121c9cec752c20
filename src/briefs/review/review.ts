import { guardCommit } from "../../builders/commits.js";
import type { ChangeSet } from "../../builders/git-operations.js";
import type { FromFolder } from "../../core/current-folder.js";
import { overBudget, type Warning } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import type { ChangedFile, CommitInfo, DiffStats } from "../../diff/diff.js";
import { guardDiff, statsOf, withoutHunks } from "../../diff/unified-diff.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { addConventions } from "../../pack/plan/conventions.js";
import type { Plan } from "../../pack/plan/plan.js";
import type { RelatedFile } from "../../queries/refs/related.js";
import { shownPath } from "../../text/shown-path.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { Prepared } from "../sections.js";
import { commitLine, indented, SectionWriter } from "../sections.js";
import { analyseChanges, type NamesBefore } from "./analysis.js";
import { addDiff } from "./diff-section.js";
import type { Forgotten } from "./forgotten.js";
import { addCallers, addTestSource, addTests, testCommandsOf } from "./user-sections.js";
import type { Caller } from "./users.js";

export interface ReviewDetails {
  /** What was compared. */
  description: string;
  /** The commits, newest first and at most 100. */
  commits: CommitInfo[];
  /** Every changed file that the ignore rules allow, even if its diff was cut. */
  changedFiles: ChangedFile[];
  stats: DiffStats;
  callers: Caller[];
  tests: RelatedFile[];
  forgotten: Forgotten[];
}

/**
 * The shares of the budget. The diff gets what the summary and commits leave, less `lists`. Its hunks are widened only
 * while `extras` remains.
 */
const SHARES = { summary: 0.08, commits: 0.1, lists: 0.04, extras: 0.15 };
const MARKS = { added: "A", modified: "M", deleted: "D", renamed: "R" };

export async function prepareReview(
  {
    changes: given,
    namesBefore,
    hasConventions,
  }: { changes: ChangeSet; namesBefore: NamesBefore; hasConventions: boolean },
  context: BriefContext,
): Promise<Prepared<ReviewDetails>> {
  const { guard, run } = context;
  const guarded = new Map(given.files.map((file) => [file.path, guardDiff(file, guard)]));
  const files = Array.from(guarded.values(), ({ file }) => file);
  for (const warning of given.warnings) run.warn(warning);
  if (files.length + given.ignored === 0)
    run.warn({
      code: "no_changes",
      message: "There are no changes to review.",
      remedy: {
        action: "choose_change",
        advice: "Name a base branch, a range A..B, or one commit, as in --commit HEAD.",
      },
    });
  const known = await analyseChanges({ ...given, files }, namesBefore, context);
  const callers: Caller[] = [];
  for (const { within: _, signature, ...caller } of known.callers) {
    const read = (): Promise<string> => context.corpus.text({ repo: "", path: caller.path });
    if (caller.through) caller.through = guard.clean(caller.through);
    callers.push({ ...caller, signature: signature && (await guard.cleanExcerpt(signature, read)) });
  }
  const details: ReviewDetails = {
    description: given.description,
    commits: given.commits.map((commit) => guardCommit(commit, guard)),
    changedFiles: files.map(withoutHunks),
    stats: statsOf(files),
    callers,
    tests: known.tests,
    forgotten: known.forgotten,
  };
  const source = {
    files,
    code: known.code,
    check: (path: string, lines: number) => guarded.get(path)?.check(lines),
  };
  const commands = await testCommandsOf(known, context);
  const paths = files.map(({ path }) => path);

  const fill = async (plan: Plan, limit: number): Promise<Warning[]> => {
    const writer = new SectionWriter(plan, context, limit);
    writer.list(
      { name: "review" },
      details.changedFiles.map((file) => fileLine(file, run)),
      writer.share(SHARES.summary, 120),
      {
        intro: summaryOf(details, given.ignored),
      },
    );
    addCommits(writer, details.commits, given.commitCount);
    const [most, widest] = [
      writer.left - writer.share(SHARES.lists),
      writer.left - writer.share(SHARES.extras),
    ];
    const shown = await addDiff(
      writer,
      source,
      context,
      limit === Infinity ? { most: limit, widest: limit } : { most, widest },
    );
    const shownIn = (path: string): LineRange[] => shown.get(path) ?? [];
    addCallers(writer, known, callers, shownIn, context);
    addTests(writer, known, commands, run);
    const forgotten = details.forgotten.map(
      ({ path, line, reason }) => `${shownPath(run, path)}${line ? `:${line}` : ""} ${reason}`,
    );
    writer.list({ name: "maybe forgotten", note: "these have not changed" }, forgotten, writer.left / 2);
    const warnings = hasConventions
      ? await addConventions(plan, context, { paths, limit, shown: shownIn })
      : [];
    await addTestSource(writer, known, shownIn, context);
    plan.tests.push(...paths.slice(0, 100));
    return [...writer.warnings, ...warnings];
  };
  return { query: "", fill, details };
}

function summaryOf({ description, stats }: ReviewDetails, ignored: number): string[] {
  const counts = `${plural(stats.files, "file")} changed, +${formatNumber(stats.additions)} -${formatNumber(stats.deletions)}`;
  return [
    `${description}: ${counts}.${ignored > 0 ? ` The ignore rules leave out ${formatNumber(ignored)} more.` : ""}`,
  ];
}

function fileLine(
  { path, oldPath, status, additions, deletions, binary, note }: ChangedFile,
  place: FromFolder,
): string {
  const facts = [additions + deletions > 0 && `+${additions} -${deletions}`, binary && "binary", note].filter(
    Boolean,
  );
  return `${MARKS[status]} ${oldPath ? `${shownPath(place, oldPath)} -> ` : ""}${shownPath(place, path)}${facts.length > 0 ? ` (${facts.join("; ")})` : ""}`;
}

/** Adds the commits with their whole messages if those fit, and otherwise with their subjects only. */
function addCommits(writer: SectionWriter, commits: readonly CommitInfo[], total: number): void {
  const [heading, tokens] = [{ name: "commits", note: "newest first" }, writer.share(SHARES.commits, 100)];
  const whole = commits.map((commit) =>
    [commitLine(commit), indented(commit.body)].filter(Boolean).join("\n"),
  );
  if (commits.length === total && writer.costOf({ ...heading, body: whole.join("\n") }) <= tokens)
    writer.list(heading, whole, tokens);
  else if (total === 1) writer.text(heading, whole.join(), tokens);
  else if (total > 1) {
    writer.list(heading, commits.map(commitLine), tokens, { total });
    writer.warnings.push(overBudget("Only the commits' subjects fit."));
  }
}
