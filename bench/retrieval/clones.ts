import { existsSync } from "node:fs";
import { join } from "node:path";
import { baseName } from "../../src/core/paths.js";
import { runProgram } from "../accuracy/programs.js";
import type { Case } from "./cases.js";

export function folderNameOf(repo: string): string {
  return repo.replace("/", "+");
}

/** The folders that may hold the case's commit, the likeliest first. Bare clones count. */
export function clonesFor({ repo, mirror }: Case, repos: string): string[] {
  const names = mirror ? [mirror, repo] : [repo];
  return [...new Set([...names.map(folderNameOf), ...names.map(baseName)])]
    .map((name) => join(repos, name))
    .filter((clone) => existsSync(join(clone, ".git")) || existsSync(join(clone, "HEAD")));
}

/** When each commit was made, in seconds. Those that the clone lacks are left out. */
export function commitTimes(clone: string, commits: readonly string[]): Map<string, number> {
  const asked = commits.map((commit) => `${commit}^{commit}\n`).join("");
  const answers = runProgram(["git", "cat-file", "--batch-check"], clone, asked).split("\n");
  const present = commits.filter((_, index) => answers[index]?.split(" ")[1] === "commit");
  if (present.length === 0) return new Map();
  const listed = runProgram(
    ["git", "rev-list", "--no-walk", "--timestamp", "--stdin"],
    clone,
    present.join("\n"),
  )
    .split("\n")
    .map((line) => line.split(" "));
  const timeOf = (commit: string): number =>
    Number(listed.find(([, hash]) => hash?.startsWith(commit.toLowerCase()))?.[0] ?? 0);
  return new Map(present.map((commit) => [commit, timeOf(commit)]));
}

/** How many files the case's workspace has. */
export function countFiles(clone: string, { commit, root = "." }: Case): number {
  return (
    runProgram(["git", "ls-tree", "-r", "--name-only", commit, "--", root], clone).split("\n").length - 1
  );
}
