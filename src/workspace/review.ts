import type { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import type { Comparison, Diff, ReviewTarget } from "../diff/diff.js";
import type { FileSet } from "./file-set.js";
import { resolveComparison } from "./git/comparison.js";
import type { ScannedTree } from "./git/diff/candidates.js";
import { readDiff } from "./git/diff/diff.js";
import { refsStamp } from "./git/git-folder.js";
import type { GitContext } from "./git/head.js";
import { findTop } from "./git/repository.js";
import { Uncommitted } from "./git/uncommitted.js";
import { WorkingTree } from "./working-tree.js";

/** Revisions that depend on more than the refs: reflogs, upstreams, searches, and names such as `FETCH_HEAD`. */
const UNSTAMPED = /[@:]|_[A-Z]|worktree|bisect|rewritten/;

/** The two sides of a review. Git is asked again only when a ref has changed. */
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

/** The diff that leads to `files`. Of a working tree, it looks only at what the scan leaves in doubt. */
export async function loadDiff(
  files: FileSet,
  comparison: Comparison,
  keptBytes: number,
  run: Run,
): Promise<Diff> {
  const { root, rules } = files;
  const [top, { head }] = [findTop(root), comparison];
  let scanned: ScannedTree | undefined;
  if (files instanceof WorkingTree && top && head) {
    const uncommitted = await Uncommitted.load(top, root, head, rules.git);
    scanned = { tree: files, index: uncommitted.index, uncommitted: await uncommitted.among(files, run) };
  }
  return runLater(readDiff(rules, comparison, { keptBytes, scanned }), run);
}
