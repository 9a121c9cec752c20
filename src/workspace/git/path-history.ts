import type { Steps } from "../../core/steps.js";
import { changeOf, type PathChange, RAW, RAW_FLAGS } from "./diff/changed-paths.js";
import { PLAIN_LOG } from "./history.js";
import { findCommit } from "./revisions.js";
import { forEachMatch, git } from "./run-git.js";

const MAX_COMMITS = 1000;
const DELETIONS = ["--diff-filter=D", ...RAW_FLAGS];

/** Returns the paths whose deletion is neither staged nor committed on any branch. */
export function* neverDeleted(root: string, paths: readonly string[]): Steps<string[]> {
  const left = new Set(paths);
  const head = yield* findCommit(root, "HEAD");
  for (const { path } of head ? yield* stagedDeletions(root, head) : []) left.delete(path);
  if (left.size === 0) return [];
  // Git reads one pattern per line, so line breaks and pattern characters are replaced with `?`.
  const input = `--\n${Array.from(left, (path) => `./${path.replace(/[\r\n\\*[]/g, "?")}\n`).join("")}`;
  for (const { path } of yield* loggedDeletions(root, ["--all", "--full-history", "--stdin"], input))
    left.delete(path);
  return [...left];
}

export function* stagedDeletions(root: string, head: string): Steps<PathChange[]> {
  return yield* changesIn(
    yield* git(root, ["diff-index", "--cached", "--relative", ...DELETIONS, head, "--"]),
  );
}

/** Lists the files that the last commits of `since..head` deleted. */
export function deletionsBetween(root: string, since: string, head: string): Steps<PathChange[]> {
  return loggedDeletions(root, [`--max-count=${MAX_COMMITS}`, head, `^${since}`, "--"]);
}

function* loggedDeletions(root: string, revisions: readonly string[], input?: string): Steps<PathChange[]> {
  const args = ["-c", "log.follow=false", ...PLAIN_LOG, "-m", "--format=", ...DELETIONS, ...revisions];
  return yield* changesIn(yield* git(root, args, { input }));
}

function* changesIn(listing: string): Steps<PathChange[]> {
  const changes: PathChange[] = [];
  yield* forEachMatch(listing, RAW, (match) => void changes.push(changeOf(match)));
  return changes;
}
