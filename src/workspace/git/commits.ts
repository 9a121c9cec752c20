import { type Steps, take } from "../../core/steps.js";
import type { CommitInfo } from "../../diff/diff.js";
import { PLAIN_LOG } from "./history.js";
import { git, gitStep } from "./run-git.js";

/** Git truncates each field, so that no message can exhaust memory. */
const FORMAT = "--format=%H%x00%<(200,trunc)%an%x00%cI%x00%<(500,trunc)%s%x00%<(8000,trunc)%b";
const FIELDS = 5;

/** Returns undefined if `HEAD` is detached. */
export function* currentBranch(folder: string): Steps<string | undefined> {
  const { stdout } = yield* take(gitStep(folder, ["symbolic-ref", "--quiet", "HEAD"]));
  return /^refs\/heads\/(.+)/.exec(stdout)?.[1];
}

/** Reads the commits in `since..head`, newest first. Both arguments must be commit ids. */
export function* readCommits(
  folder: string,
  head: string,
  count: number,
  since?: string,
): Steps<CommitInfo[]> {
  if (head === since) return [];
  const revisions = [`--max-count=${count}`, head, ...(since ? [`^${since}`] : []), "--"];
  const fields = (yield* git(folder, [...PLAIN_LOG, "--no-patch", FORMAT, ...revisions])).split("\0");
  return Array.from({ length: Math.floor(fields.length / FIELDS) }, (_, at) => {
    const own = fields.slice(at * FIELDS, (at + 1) * FIELDS).map((field) => field.trim());
    const [id = "", author = "", date = "", subject = "", body = ""] = own;
    return { id, author, date, subject, body };
  });
}

export function* countCommits(folder: string, head: string, since?: string): Steps<number> {
  if (head === since) return 0;
  return Number(yield* git(folder, ["rev-list", "--count", head, ...(since ? [`^${since}`] : []), "--"]));
}
