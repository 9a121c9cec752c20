import type { CommitInfo } from "../diff/diff.js";
import { commitLabel, type SecretGuard } from "../secrets/guard.js";

export function guardCommit(commit: CommitInfo, guard: SecretGuard): CommitInfo {
  const pass = (text: string): string => guard.pass(commitLabel(commit.id), text);
  return { ...commit, author: pass(commit.author), subject: pass(commit.subject), body: pass(commit.body) };
}
