import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../core/errors.js";
import { joinPath } from "../core/paths.js";
import type { Steps } from "../core/steps.js";
import { defaultRules } from "./ignore/built-in.js";
import { Rules } from "./ignore/rules.js";
import { isGitRule } from "./ignore/scope.js";

export interface HiddenFile {
  path: string;
  size: number;
  ctimeMs: number;
  /** Whether the rule against it is one of git's. */
  isByGit: boolean;
}

/** A build's output can have any number of files. The walk takes the shallowest. */
const MAX_HIDDEN_ENTRIES = 20_000;

/** The files on disk that the rules hide, the last changed or moved first. Dependencies and our own files are not among them. */
export function* listHiddenFiles({ root, options, git }: Rules): Steps<HiddenFile[]> {
  // Rules keep checking every folder that they have entered, which a workspace's own must not do for hidden ones.
  const rules = new Rules(root, options, git);
  const [defaults, files, folders] = [defaultRules(), [] as HiddenFile[], [{ folder: "", isHidden: false }]];
  let count = 0;
  for (const { folder, isHidden } of folders) {
    if (isHidden && count > MAX_HIDDEN_ENTRIES) continue;
    yield;
    const entries = ifReadable(() => readdirSync(join(rules.root, folder), { withFileTypes: true })) ?? [];
    // A linked worktree has a copy of every file.
    if (isHidden && entries.some((entry) => entry.name === ".git" && entry.isFile())) continue;
    for (const entry of entries) {
      const [path, isFolder] = [joinPath(folder, entry.name), entry.isDirectory()];
      const { excludedBy } = yield* rules.verdictOn(path, { isFolder });
      const rule = excludedBy?.rule;
      if (
        rule &&
        (entry.name === ".git" || rule.source in rules.options.ownPlaces || defaults.match(path, isFolder))
      )
        continue;
      if (isFolder) folders.push({ folder: path, isHidden: rule !== undefined });
      if (rule) count++;
      const stat = rule && entry.isFile() && ifReadable(() => lstatSync(join(rules.root, path)));
      if (excludedBy && stat)
        files.push({ path, size: stat.size, ctimeMs: stat.ctimeMs, isByGit: isGitRule(excludedBy) });
    }
  }
  return files.sort((a, b) => b.ctimeMs - a.ctimeMs);
}

/** Undefined for what is gone or may not be read. Reporting that is the scan's job. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}
