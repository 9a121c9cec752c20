import { defaultUserSettingsFile } from "../config/places.js";
import { resolveFolder } from "../config/real-path.js";
import { loadSettings } from "../config/settings.js";
import { runNow, type Steps } from "../core/steps.js";
import type { CommitInfo, Comparison, Diff, ReviewTarget } from "../diff/diff.js";
import { plural } from "../text/wording.js";
import { countCommits, currentBranch } from "../workspace/git/commits.js";
import { resolveComparison } from "../workspace/git/comparison.js";
import { readDiff } from "../workspace/git/diff/diff.js";
import { findTop } from "../workspace/git/git-folder.js";
import { readLog } from "../workspace/git/log.js";
import { findCommit } from "../workspace/git/revisions.js";
import type { Rules } from "../workspace/ignore/rules.js";
import { rulesOf } from "./project.js";

/** The changes under review, with their commits. */
export interface ChangeSet extends Diff {
  description: string;
  /** The commits, newest first and at most 100. */
  commits: CommitInfo[];
  commitCount: number;
}

/** The git operations that the builders need. `openGit` implements them, and a host may supply its own. */
export interface GitOperations {
  /** The workspace, which all paths are relative to. */
  readonly root: string;
  /** Undefined when the head is detached, or there is no repository. */
  currentBranch(): string | undefined;
  /** Returns the last commits, newest first. */
  recentCommits(count: number): CommitInfo[];
  changes(target: ReviewTarget): ChangeSet;
}

export const RECENT_COMMITS = 10;
const MAX_COMMITS = 100;
/** How many more commits are searched when the latest commits changed only hidden files. */
const MAX_SEARCHED = 300;

export function openGit(folder = "."): GitOperations {
  const root = resolveFolder(folder);
  return {
    root,
    currentBranch: () => runNow(branchOf(root)),
    recentCommits: (count) => runNow(recentCommits(rulesOf(root), count)),
    changes(target): ChangeSet {
      const [rules, comparison] = [rulesOf(root), runNow(resolveComparison(root, target))];
      const warn = (message: string): unknown => rules.warnings.add(message);
      const { encodings } = loadSettings(root, defaultUserSettingsFile(), warn).parsing;
      return runNow(changeSet(rules, comparison, runNow(readDiff(rules, comparison, { encodings }))));
    },
  };
}

export function* branchOf(root: string): Steps<string | undefined> {
  return findTop(root) && (yield* currentBranch(root));
}

export function* recentCommits(rules: Rules, count: number): Steps<CommitInfo[]> {
  const head = findTop(rules.root) && (yield* findCommit(rules.root, "HEAD"));
  if (!head) return [];
  const { commits, hidden } = yield* readLog(rules, { head, count });
  if (hidden === 0) return commits;
  return (yield* readLog(rules, { head, count: count + MAX_SEARCHED, enough: count })).commits;
}

/** Adds the commits to a diff. */
export function* changeSet(
  rules: Rules,
  { description, from, head, warnings }: Comparison,
  diff: Diff,
): Steps<ChangeSet> {
  const { commits, hidden } = head
    ? yield* readLog(rules, { head, since: from, count: MAX_COMMITS })
    : { commits: [], hidden: 0 };
  const isAll = !head || commits.length + hidden < MAX_COMMITS;
  const leftOut = `Left out: ${plural(hidden, "commit")} that changed only ignored files, or files outside the workspace.`;
  return {
    ...diff,
    description,
    commits,
    commitCount: isAll ? commits.length : (yield* countCommits(rules.root, head, from)) - hidden,
    warnings: [...warnings, ...diff.warnings, ...(hidden > 0 ? [leftOut] : [])],
  };
}
