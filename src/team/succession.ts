import { RepobriefError } from "../core/errors.js";
import { runGit, tryGit } from "../workspace/git/run-git.js";
import type { Checkout } from "./checkout.js";
import type { Head } from "./heads.js";

type Next = Pick<Head, "commit" | "committedAt" | "folder">;

/** Commit times order most commits, so a head lists only its nearest ancestors, which may share its timestamp. */
const MAX_ANCESTORS = 30;
const SHORT_ID = 12;

/**
 * Throws if a push would replace a different repository of the same name, or move the index back to an earlier commit.
 */
export async function checkSuccession(checkout: Checkout, last: Head, next: Next): Promise<void> {
  const cause = await conflictOf(checkout, last, next);
  if (cause === undefined) return;
  throw new RepobriefError(
    "push_conflict",
    `The team index has ${last.name} at ${last.commit.slice(0, SHORT_ID)}, ${cause}, so nothing was pushed.`,
    "Add --force to replace it, or push under another name with --repo.",
  );
}

/** Lists the ancestors for the head after `last`. A shallow clone knows none, so earlier pushes' commits are added. */
export async function ancestorsOf(
  { root }: Checkout,
  last: Head | undefined,
  { commit }: Next,
): Promise<string[]> {
  const listed = await runGit(root, ["rev-list", `--max-count=${MAX_ANCESTORS}`, commit, "--"]);
  const ids = [...listed.split("\n"), last?.commit ?? "", ...(last?.ancestors ?? [])];
  const others = ids.filter((id) => id !== "" && !commit.startsWith(id));
  return [...new Set(others.map((id) => id.slice(0, SHORT_ID)))].slice(0, MAX_ANCESTORS);
}

async function conflictOf({ root, origins }: Checkout, last: Head, next: Next): Promise<string | undefined> {
  if (last.folder !== next.folder) return "from another folder";
  // The commit comes from the cluster, so it must not be read as an option.
  const base = (
    await tryGit(root, ["merge-base", "--end-of-options", last.commit, next.commit])
  ).stdout.trim();
  if (base === last.commit) return undefined;
  if (base === next.commit) return "which is a later commit";
  if (base !== "") return "which is not an ancestor of this commit";
  // A shallow or outdated clone lacks the pushed commit, so the remotes and the commits' times have to decide.
  if (last.origin && origins.length > 0 && !origins.includes(last.origin)) return "from another remote";
  const isLater =
    last.committedAt > next.committedAt || last.ancestors?.some((id) => next.commit.startsWith(id));
  return isLater ? "which is a later commit" : undefined;
}
