import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { unlessSystemError } from "../core/errors.js";
import { findPath } from "../core/lists.js";
import { baseName, folderOf, joinPath } from "../core/paths.js";
import type { Steps } from "../core/steps.js";
import type { Rule } from "../text/rule-list.js";
import { defaultRules } from "./ignore/built-in.js";
import { Rules } from "./ignore/rules.js";
import { isGitRule, NESTED_WORKTREE } from "./ignore/scope.js";
import type { Entries, WorkingTree } from "./working-tree.js";

export interface HiddenFile {
  path: string;
  size: number;
  ctimeMs: number;
  /** Whether one of git's rules hides the file. */
  isByGit: boolean;
  /** Whether git ignores the file as a copy, such as build output or a backup. */
  isCopy: boolean;
}

interface Entry {
  path: string;
  isFolder: boolean;
}

/** Build output can have any number of files, so the walk visits only this many, shallowest first. */
const MAX_HIDDEN_ENTRIES = 20_000;

/** The usual names of the places where tools put copies of tracked files. */
const COPIES = new RegExp(
  `^(?:${[
    // Builds, and their reports and caches.
    "(?:.*[._-])?(?:build|dist|out|target|generated|gen|cache|coverage)(?:[_-].*|\\*)?",
    "bin|obj|lib|lib64|es|esm|cjs|debug|release|classes|htmlcov|_?site|public|www|static(?:files)?|bazel-.*",
    "\\.(?:next|nuxt|output|svelte-kit|turbo|vercel|serverless|aws-sam|gradle|dart_tool|terraform|nox|eggs)|.*\\.egg-info",
    "\\*\\.(?:[cm]?js|css|d\\.ts)",
    // Dependencies.
    "node_modules|vendor|_?deps|third[_-]party|pods|\\.?venv|env|\\.yarn|\\.bundle",
    // Editors' and merge tools' backups.
    ".*~|\\\\?#.*#|\\*\\.(?:orig|rej|bak|sw.)|\\*[._](?:backup|base|local|remote)[._]\\*.*|\\.history|\\.ipynb_checkpoints",
  ].join("|")})$`,
  "i",
);

/**
 * Whether a rule hides build output, dependencies or backups. A rule such as `private/`
 * does not, whatever it contains.
 */
export function hidesCopies({ source, pattern }: Rule): boolean {
  // `build/*`, `[Bb]uild/` and a `*` in `build/.gitignore` all reduce to `build`.
  const place = joinPath(folderOf(source), pattern).replace(/(?:\/\**)+$/, "");
  return COPIES.test(baseName(place).replace(/\[(\w)\w\]/g, "$1"));
}

const leftOut = new WeakMap<Entries, Entry[]>();

/**
 * Lists the files on disk that the rules hide, most recently changed or moved first. Dependencies and our own
 * files are excluded. `tree`, a current scan under the same rules, saves walking the allowed files.
 */
export function* listHiddenFiles({ root, options, git }: Rules, tree?: WorkingTree): Steps<HiddenFile[]> {
  // Separate rules are used because `Rules` keeps checking every folder that it has entered,
  // including these hidden ones.
  const rules = new Rules(root, options, git);
  const withoutAi = new Rules(root, { ...options, useAiIgnore: false, usePrivacyFiles: false }, git);
  const [defaults, files] = [defaultRules(), [] as HiddenFile[]];
  const queue = tree ? [...leftOutBy(tree)] : entriesIn(root, "");
  let count = 0;
  for (const [at, { path, isFolder }] of queue.entries()) {
    if (at % 200 === 0) yield;
    if (baseName(path) === ".git" || defaults.match(path, isFolder)) continue;
    const { excludedBy } = yield* rules.verdictOn(path, { isFolder });
    if (excludedBy === NESTED_WORKTREE) continue;
    if (excludedBy && (excludedBy.rule.source in options.ownPlaces || ++count > MAX_HIDDEN_ENTRIES)) continue;
    if (isFolder) {
      const inside = entriesIn(root, path);
      // A linked worktree has a copy of every file.
      const isWorktree =
        excludedBy && inside.some((entry) => baseName(entry.path) === ".git" && !entry.isFolder);
      for (const entry of isWorktree ? [] : inside) queue.push(entry);
    } else if (excludedBy) {
      const stat = unlessSystemError(() => lstatSync(join(root, path)));
      if (!stat?.isFile()) continue;
      // An `.aiignore` often repeats git's `dist/`. A file that only the `.aiignore`
      // hides is private, whatever its name.
      const isLikely = hidesCopies(excludedBy.rule);
      const byGit =
        isLikely && !isGitRule(excludedBy)
          ? (yield* withoutAi.verdictOn(path, { isFolder })).excludedBy
          : excludedBy;
      const isCopy = isLikely && byGit !== undefined && isGitRule(byGit);
      files.push({ path, size: stat.size, ctimeMs: stat.ctimeMs, isByGit: isGitRule(excludedBy), isCopy });
    }
  }
  return files.sort((a, b) => b.ctimeMs - a.ctimeMs);
}

function entriesIn(root: string, folder: string): Entry[] {
  const entries = unlessSystemError(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
  return entries.map((entry) => ({ path: joinPath(folder, entry.name), isFolder: entry.isDirectory() }));
}

/** Lists the entries that a scan found but neither read nor entered. */
function leftOutBy({ entries }: WorkingTree): Entry[] {
  const { folders, records } = entries;
  const found =
    leftOut.get(entries) ??
    folders.flatMap((folder) =>
      folder.entries.split("/").flatMap((entry) => {
        const [path, isFolder] = [joinPath(folder.path, entry.slice(1)), entry[0] === "d"];
        return entry === "" || (isFolder ? findPath(folders, path) : findPath(records, path))
          ? []
          : { path, isFolder };
      }),
    );
  leftOut.set(entries, found);
  return found;
}
