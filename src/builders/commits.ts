import type { CommitInfo } from "../diff/diff.js";
import type { SecretGuard } from "../secrets/guard.js";

export function guardCommit(commit: CommitInfo, guard: SecretGuard): CommitInfo {
  const pass = (text: string): string => guard.pass(`(commit ${commit.id.slice(0, 8)})`, text);
  return { ...commit, subject: pass(commit.subject), body: pass(commit.body) };
}
