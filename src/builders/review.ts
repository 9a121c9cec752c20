import { runNow } from "../core/steps.js";
import type { ChangedFile, CommitInfo, DiffStats, ReviewTarget } from "../diff/diff.js";
import { guardDiff, statsOf, withoutHunks, writeDiff } from "../diff/unified-diff.js";
import { Assembly, type BuildOptions, type Built, type ContextFile } from "./assembly.js";
import { fitDiff, lineCountOf, shortfalls } from "./fit-diff.js";
import { type GitOperations, openGit } from "./git-operations.js";

export type ReviewContext = Built<{
  /** What was compared. */
  description: string;
  commits: CommitInfo[];
  diff: string;
  changedFiles: ChangedFile[];
  /** The statistics cover all the changes, including those that were cut. */
  stats: DiffStats;
  conventions: ContextFile[];
}>;

/** The share of the budget that conventions keep, however large the diff is. */
const CONVENTIONS_SHARE = 0.15;

/**
 * Builds the context for a review. By default it covers the changes since the merge base, including uncommitted work.
 */
export function buildReviewContext(
  git: GitOperations = openGit(),
  target: string | ReviewTarget = {},
  options: BuildOptions = {},
): ReviewContext {
  const assembly = new Assembly(git.root, options);
  const changes = git.changes(typeof target === "string" ? { base: target } : target);
  for (const warning of changes.warnings) assembly.run.warn(warning);
  // A host's own `GitOperations` does not know the ignore rules, so they are applied here.
  const isAllowed = (path: string): boolean =>
    !runNow(assembly.project.rules.verdictOn(path, { isFolder: false, committed: true })).excludedBy;
  const files = changes.files.filter(({ path, oldPath = path }) => isAllowed(path) && isAllowed(oldPath));
  if (files.length < changes.files.length)
    assembly.run.warn("Changed files that the ignore rules leave out are not in the diff.");
  const result = {
    description: changes.description,
    commits: assembly.commits(changes.commits, changes.commitCount),
    diff: "",
    changedFiles: assembly.list("changedFiles", files.map(withoutHunks)),
    stats: statsOf(files),
    conventions: assembly.conventions(files.map(({ path }) => path)),
  };
  const guarded = new Map(files.map((file) => [file.path, guardDiff(file, assembly.guard)]));
  const cleaned = Array.from(guarded.values(), ({ file }) => file);
  const lines = cleaned.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  const shown = fitDiff(cleaned, assembly.left(result, CONVENTIONS_SHARE, lines), assembly.count);
  for (const file of shown) guarded.get(file.path)?.check(lineCountOf(file));
  for (const { path, reason } of shortfalls(files, shown))
    assembly.truncations.push({ section: "diff", reason: `${path}: ${reason}` });
  result.diff = shown.map((file) => writeDiff(file)).join("");
  assembly.share("diff", result, "diff", true);
  return assembly.finish(result);
}
