import { toIssue } from "../config/issue-schema.js";
import type { GitHubIssue, Issue } from "../core/issue.js";
import type { CommitInfo } from "../diff/diff.js";
import { Assembly, type BuildOptions, type Built, type ContextFile } from "./assembly.js";
import { type GitOperations, openGit, RECENT_COMMITS } from "./git-operations.js";
import { guardIssue, textOfIssue } from "./issue-text.js";
import { mentionedFiles } from "./mentions.js";

export type IssueContext = Built<{ issue: Issue; files: ContextFile[]; commits: CommitInfo[] }>;

const MAX_FILE_LINES = 500;

/** An issue, the files that it names, and the last commits. */
export function buildIssueContext(
  given: GitHubIssue,
  git: GitOperations = openGit(),
  options: BuildOptions = {},
): IssueContext {
  const assembly = new Assembly(git.root, options);
  const whole = guardIssue(toIssue(given, "The issue"), assembly.guard);
  const issue = { ...whole, comments: assembly.list("comments", whole.comments) };
  assembly.share("issue", issue, "body");
  const text = textOfIssue(whole);
  return assembly.finish({
    issue,
    files: assembly.files("files", mentionedFiles(text, assembly.finderFor(text)), {
      maxLines: MAX_FILE_LINES,
    }),
    commits: assembly.commits(git.recentCommits(RECENT_COMMITS)),
  });
}
