import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { RepobriefError } from "../../core/errors.js";
import { type Steps, take } from "../../core/steps.js";
import { findTop } from "./git-folder.js";
import { gitFailure, gitStep } from "./run-git.js";

/** Whether a submodule's folder has a repository, and is not a link to somewhere else. */
export function isCheckedOut(folder: string): boolean {
  return existsSync(join(folder, ".git")) && realpathSync.native(folder) === folder;
}

/** Resolves a revision to a commit id, or returns undefined if it names no commit. */
export function* findCommit(folder: string, revision: string): Steps<string | undefined> {
  // A suffix would become part of a revision such as `:/fix typo`, so such a
  // revision is resolved in two steps.
  const object = revision.includes(":") ? yield* verify(folder, revision) : revision;
  return object && (yield* verify(folder, `${object}^{commit}`));
}

function* verify(folder: string, revision: string): Steps<string | undefined> {
  if (/^[-^]|\0/.test(revision)) return undefined;
  const { exitCode, stdout, stderr } = yield* take(
    gitStep(folder, ["rev-parse", "--verify", "--quiet", revision]),
  );
  if (exitCode === 0) return stdout.trim();
  if (exitCode === 1 || stderr === "") return undefined;
  throw gitFailure("rev-parse", stderr);
}

export function* resolveCommit(root: string, revision: string): Steps<string> {
  if (findTop(root) === undefined) {
    const message = `${root} is not in a git working tree, so it has no revision ${JSON.stringify(revision)}.`;
    throw new RepobriefError("unknown_revision", message, "Use a folder that git tracks.");
  }
  const commit = yield* findCommit(root, revision);
  if (commit !== undefined) return commit;
  const hint =
    "Name one commit, branch or tag that `git log` shows. A remote one, or one beyond a shallow clone, needs `git fetch` first.";
  throw new RepobriefError("unknown_revision", `No commit is named ${JSON.stringify(revision)}.`, hint);
}
