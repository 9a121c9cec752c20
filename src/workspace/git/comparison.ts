import { RepobriefError } from "../../core/errors.js";
import { type Steps, take } from "../../core/steps.js";
import type { Comparison, ReviewTarget } from "../../diff/diff.js";
import { countCommits, currentBranch } from "./commits.js";
import { findTop } from "./git-folder.js";
import { findCommit, resolveCommit } from "./revisions.js";
import { git, gitStep } from "./run-git.js";

/** The usual main branches. If two are equally near, the first wins. */
const TRUNKS = ["main", "master", "trunk", "develop"];
const REMOTES = ["origin", "upstream"];
/** A ref's name cannot contain two dots. */
const RANGE = /^([^:]*?)\.{2,3}(.*)$/s;

/** Resolves a review's target to the two sides of its diff. */
export function* resolveComparison(root: string, { base, commit, staged }: ReviewTarget): Steps<Comparison> {
  if ([base !== undefined, commit !== undefined, staged].filter(Boolean).length > 1)
    throw new RepobriefError(
      "invalid_request",
      "A review is of a branch or a range, of one commit, or of what is staged.",
      "Ask for one of these.",
    );
  if (findTop(root) === undefined)
    throw new RepobriefError(
      "unknown_revision",
      `${root} is not in a git working tree, so it has no changes to review.`,
      "Use a folder that git tracks, or run `git init`.",
    );
  if (commit !== undefined) return yield* ofCommit(root, commit);
  const [, start, end] = RANGE.exec(base ?? "") ?? [];
  if (start !== undefined) {
    const head = yield* resolveCommit(root, end || "HEAD");
    return { to: "commit", head, ...(yield* since(root, start || "HEAD", head, end || "HEAD")) };
  }
  const head = base === undefined ? yield* findCommit(root, "HEAD") : yield* resolveCommit(root, "HEAD");
  const trunk = staged || !head ? undefined : (base ?? (yield* nearestTrunk(root, head)));
  if (head && trunk)
    return { to: "working tree", head, ...(yield* since(root, trunk, head, "The working tree")) };
  const description = `${staged ? "The staged changes" : "The uncommitted changes"}${head ? "" : ", before the first commit"}`;
  return { description, from: head, to: staged ? "staged" : "working tree", head, warnings: [] };
}

/** A merge is compared with its first parent, which shows what it brought in. */
function* ofCommit(root: string, revision: string): Steps<Comparison> {
  const head = yield* resolveCommit(root, revision);
  // The raw commit is read because git reports no parents for the oldest commit of a shallow clone.
  const from = /^tree \w+\nparent (\w+)/.exec(yield* git(root, ["cat-file", "commit", head]))?.[1];
  if (from && !(yield* findCommit(root, from))) {
    const message = `This shallow clone lacks the parent of ${head.slice(0, 12)}, so what that commit changed is unknown.`;
    throw new RepobriefError("unknown_revision", message, "Run `git fetch --deepen=1`.");
  }
  return { description: `Commit ${head.slice(0, 12)}`, from, to: "commit", head, warnings: [] };
}

function* since(root: string, base: string, head: string, subject: string): Steps<Omit<Comparison, "to">> {
  const tip = yield* resolveCommit(root, base);
  const from = yield* mergeBase(root, tip, head);
  if (from)
    return {
      description: `${subject} against its merge base with ${base} (${from.slice(0, 12)})`,
      from,
      warnings: [],
    };
  const cause = (yield* isShallow(root))
    ? `This shallow clone has no merge base with ${base}; \`git fetch --unshallow\` brings it.`
    : `There is no history in common with ${base}.`;
  const effect = `what only ${base} has changed shows as undone`;
  return {
    description: `${subject} against ${base} itself, for want of a merge base, so ${effect}`,
    from: tip,
    warnings: [`${cause} The diff is against ${base} itself, so ${effect}.`],
  };
}

function* mergeBase(root: string, one: string, other: string): Steps<string | undefined> {
  return (yield* take(gitStep(root, ["merge-base", one, other]))).stdout.trim() || undefined;
}

function* isShallow(root: string): Steps<boolean> {
  return (yield* git(root, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

/**
 * Finds the main branch that `HEAD` is fewest commits ahead of. On a main branch, this is its remote branch.
 */
function* nearestTrunk(root: string, head: string): Steps<string | undefined> {
  const branch = yield* currentBranch(root);
  const remote = (name: string): string[] => REMOTES.map((each) => `refs/remotes/${each}/${name}`);
  const listing = (refs: readonly string[]): string[] => [
    "for-each-ref",
    "--format=%(refname) %(symref)",
    ...refs,
  ];
  const defaults = Array.from(
    (yield* git(root, listing(remote("HEAD")))).matchAll(/ refs\/remotes\/[^/]+\/(.+)/g),
    ([, name = ""]) => name,
  );
  const names = [...new Set([...defaults, ...TRUNKS])];
  const wanted =
    branch && names.includes(branch)
      ? remote(branch)
      : names.flatMap((name) => [`refs/heads/${name}`, ...remote(name)]);
  const existing = new Set((yield* git(root, listing(wanted))).split(/\s+/));
  let best: { ref: string; distance: number } | undefined;
  for (const ref of wanted.filter((each) => existing.has(each))) {
    const from = yield* mergeBase(root, ref, head);
    if (!from && !(yield* isShallow(root))) continue;
    const distance = from ? yield* countCommits(root, head, from) : Number.POSITIVE_INFINITY;
    if (!best || distance < best.distance) best = { ref, distance };
  }
  return best?.ref.replace(/^refs\/(heads|remotes)\//, "");
}
