import type { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import type { Comparison, Diff, ReviewTarget } from "../diff/diff.js";
import { CommitTree } from "./commit-tree.js";
import type { FileSet } from "./file-set.js";
import type { GatedChanges } from "./gate.js";
import { resolveComparison } from "./git/comparison.js";
import { gatedChanges, type ScanResults } from "./git/diff/all-changes.js";
import { type DiffOptions, readDiff } from "./git/diff/diff.js";
import { findTop, refsStamp } from "./git/git-folder.js";
import { type GitContext, withHead } from "./git/head.js";
import { Uncommitted } from "./git/uncommitted.js";
import { WorkingTree } from "./working-tree.js";

/** Revisions that depend on more than the refs: reflogs, upstreams, searches, and names such as `FETCH_HEAD`. */
const UNSTAMPED = /[@:]|_[A-Z]|worktree|bisect|rewritten/;

/** Resolves the two sides of a review. Git is run again only when a ref has changed. */
export function loadComparison(
  root: string,
  target: ReviewTarget,
  { git, run }: GitContext,
): Promise<Comparison> {
  const { base, commit, staged } = target;
  const top = UNSTAMPED.test(`${base} ${commit}`) ? undefined : findTop(root);
  const refs = top && refsStamp(top);
  if (!refs) return runLater(resolveComparison(root, target), run);
  const stamp = JSON.stringify([base, commit, staged, refs]);
  return runLater(git.storedSteps("comparison", stamp, resolveComparison(root, target)), run);
}

/** Loads the diff whose newer side is `files`. */
export async function loadDiff(
  files: FileSet,
  comparison: Comparison,
  options: Omit<DiffOptions, keyof ScanResults>,
  run: Run,
): Promise<Diff> {
  const scanResults = await scanOf(files, comparison.head, run);
  return runLater(
    readDiff(files.rules, comparison, { ...options, ...scanResults, currentFolder: run.currentFolder }),
    run,
  );
}

/** Lists the paths that differ between a commit and `files`, filtered through the gate. */
export async function loadChanges(files: FileSet, from: string, run: Run): Promise<GatedChanges> {
  const head =
    files.commit ??
    (await withHead(
      files,
      "Moves in commits are not followed",
      { git: files.rules.git, run },
      async (now) => now.head,
    ));
  const sides = { from, to: files.commit ? "commit" : "working tree", head } as const;
  return runLater(gatedChanges(files.rules, sides, await scanOf(files, from, run)), run);
}

/**
 * Collects the scan's results, so that a diff of the working tree examines only the
 * files that may have changed.
 */
async function scanOf(files: FileSet, head: string | undefined, run: Run): Promise<ScanResults> {
  const top = findTop(files.root);
  if (files instanceof CommitTree) return { today: files.today };
  if (!(files instanceof WorkingTree && top && head)) return {};
  const uncommitted = await Uncommitted.load(top, files.root, head, files.rules.git);
  return {
    today: files,
    scanned: { tree: files, index: uncommitted.index, uncommitted: await uncommitted.among(files, run) },
  };
}
