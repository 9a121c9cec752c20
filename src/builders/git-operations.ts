import { resolveFolder } from "../config/real-path.js";
import { runNow, type Steps } from "../core/steps.js";
import type { CommitInfo, Comparison, Diff, ReviewTarget } from "../diff/diff.js";
import { countCommits, currentBranch, readCommits } from "../workspace/git/commits.js";
import { resolveComparison } from "../workspace/git/comparison.js";
import { readDiff } from "../workspace/git/diff/diff.js";
import { findTop } from "../workspace/git/repository.js";
import { findCommit } from "../workspace/git/revisions.js";
import { rulesOf } from "./project.js";

/** All that a review is of. */
export interface ChangeSet extends Diff {
  description: string;
  /** Newest first, and at most 100. */
  commits: CommitInfo[];
  commitCount: number;
}

/** What the builders ask of a repository. `openGit` implements this, and so may a host. */
export interface GitOperations {
  /** The workspace. Paths are from here. */
  readonly root: string;
  /** Undefined when the head is detached, or there is no repository. */
  currentBranch(): string | undefined;
  /** Newest first. */
  recentCommits(count: number): CommitInfo[];
  changes(target: ReviewTarget): ChangeSet;
}

export const RECENT_COMMITS = 10;
const MAX_COMMITS = 100;

export function openGit(folder = "."): GitOperations {
  const root = resolveFolder(folder);
  return {
    root,
    currentBranch: () => runNow(branchOf(root)),
    recentCommits: (count) => runNow(recentCommits(root, count)),
    changes(target): ChangeSet {
      const comparison = runNow(resolveComparison(root, target));
      return runNow(changeSet(root, comparison, runNow(readDiff(rulesOf(root), comparison))));
    },
  };
}

export function* branchOf(root: string): Steps<string | undefined> {
  return findTop(root) && (yield* currentBranch(root));
}

export function* recentCommits(root: string, count: number): Steps<CommitInfo[]> {
  const head = findTop(root) && (yield* findCommit(root, "HEAD"));
  return head ? yield* readCommits(root, head, count) : [];
}

export function* changeSet(
  root: string,
  { description, from, head, warnings }: Comparison,
  diff: Diff,
): Steps<ChangeSet> {
  return {
    ...diff,
    description,
    commits: head ? yield* readCommits(root, head, MAX_COMMITS, from) : [],
    commitCount: head ? yield* countCommits(root, head, from) : 0,
    warnings: [...warnings, ...diff.warnings],
  };
}
