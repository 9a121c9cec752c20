import { stripVTControlCharacters } from "node:util";
import { guardCommit } from "../builders/commits.js";
import { describeIssue, guardIssue, guardRelated, issueLine, textOfIssue } from "../builders/issue-text.js";
import { mentionedFiles } from "../builders/mentions.js";
import type { Issue, RelatedIssue } from "../core/issue.js";
import type { Warning } from "../core/notice.js";
import type { CommitInfo } from "../diff/diff.js";
import type { BriefContext } from "../pack/plan/brief.js";
import type { PackFile } from "../pack/plan/pack-file.js";
import type { Plan } from "../pack/plan/plan.js";
import { plural } from "../text/wording.js";
import { enclosingAt, finderOver, packFileAt, windowAt } from "./excerpts.js";
import type { Prepared } from "./sections.js";
import { commitLine, SectionWriter } from "./sections.js";

/** The repository's branch and recent commits. */
export interface RepositoryState {
  branch?: string;
  /** The last ten commits, newest first. */
  commits: CommitInfo[];
}

export interface ImplementDetails extends RepositoryState {
  /** The workspace's files that the text names. */
  mentioned: string[];
}

export interface IssueDetails extends ImplementDetails {
  issue: Issue;
  /** Similar issues among those that are synced or imported. */
  related: RelatedIssue[];
}

/**
 * The shares of the budget. A file that is named without a line is shown whole only if it is small. Otherwise the
 * ranking decides.
 */
const SHARES = { issue: 0.35, state: 0.04, related: 0.02, mentioned: 0.3, wholeFile: 0.1 };
const MAX_MENTIONED = 20;

export async function prepareImplement(
  text: string,
  given: RepositoryState & { root: string },
  context: BriefContext,
): Promise<Prepared<ImplementDetails>> {
  const { root, branch } = given;
  const commits = given.commits.map((commit) => guardCommit(commit, context.guard));
  const mentioned = mentionedFiles(text, finderOver(context.selection.scope, root, text, context.corpus));
  const pinned: [PackFile, number[]][] = [];
  for (const [path, lines] of [...mentioned].slice(0, MAX_MENTIONED))
    pinned.push([await packFileAt(context, path), [...new Set(lines)]]);
  if (mentioned.size > MAX_MENTIONED)
    context.run.warn(
      `The text names ${plural(mentioned.size, "file")}. Those after the first ${MAX_MENTIONED} are shown only if they rank well.`,
    );
  const fill = async (plan: Plan, limit: number): Promise<Warning[]> => {
    const writer = new SectionWriter(plan, context, limit);
    const intro = [
      `${branch ? `On the branch ${branch}.` : "On no branch."}${commits.length > 0 ? " The last commits:" : ""}`,
    ];
    if (branch || commits.length > 0)
      writer.list(
        { name: "repository" },
        commits.map(commitLine),
        writer.share(SHARES.state, Math.min(400, limit / 8)),
        { intro },
      );
    const most = plan.used + writer.share(SHARES.mentioned);
    for (const [packFile, lines] of pinned) {
      const inclusion = { packFile, reasons: ["the text names it"] };
      if (
        plan.addSource(inclusion, [packFile.lines.all], Math.min(most, plan.used + limit * SHARES.wholeFile))
      )
        continue;
      for (const line of lines)
        plan.addSource(inclusion, [enclosingAt(packFile, line) ?? windowAt(packFile, line)], most);
    }
    return writer.warnings;
  };
  return { query: text, fill, details: { branch, commits, mentioned: [...mentioned.keys()] } };
}

export async function prepareIssue(
  given: RepositoryState & { root: string; issue: Issue; related: RelatedIssue[] },
  context: BriefContext,
): Promise<Prepared<IssueDetails>> {
  const issue = guardIssue(given.issue, context.guard);
  const related = given.related.map((each) => guardRelated(each, context.guard));
  // A pasted log has colour codes, whose last letter would join the word after them.
  const text = stripVTControlCharacters(textOfIssue(issue));
  const work = await prepareImplement([text, context.task].join("\n\n").trim(), given, context);
  const fill = async (plan: Plan, limit: number): Promise<Warning[]> => {
    const writer = new SectionWriter(plan, context, limit);
    writer.text({ name: "issue" }, describeIssue(issue), writer.share(SHARES.issue, 200));
    writer.list({ name: "related issues" }, related.map(issueLine), writer.share(SHARES.related, 100));
    return [...writer.warnings, ...(await work.fill(plan, limit))];
  };
  return { query: work.query, fill, details: { ...work.details, issue, related } };
}
