import { joinPath } from "../../core/paths.js";
import type { Match, Rule, RuleList } from "../../text/rule-list.js";
import { type Repository, tracks } from "../git/repository.js";
import type { FilterMacros } from "./encryption.js";

export interface Verdict {
  /** The rule that excludes the entry. */
  excludedBy?: Exclusion;
  /** Git's rule that excludes a folder. It applies only to the folder's untracked content. */
  untrackedExcludedBy?: Exclusion;
  /** The `!` line that included the entry again. */
  includedBy?: Rule;
  /** Set for an untracked, git-ignored file that is included only because of a `!` line in an `.aiignore`. */
  isBroughtBack?: boolean;
  /** The user's `unignore` pattern that included the entry or a folder above it. */
  unignoredBy?: Rule;
}

interface Exclusion {
  rule: Rule;
  /** For a line of an `.aiignore`, its precedence among all such lines. A privacy file outranks them all. */
  rank?: number;
  /** Set for a line of an attributes file, which hides nothing from git. */
  isSensitive?: boolean;
}

interface AiRules {
  list: RuleList;
  /** False in an excluded folder, which must not be able to include itself again. */
  mayInclude: boolean;
}

/** The rules in force in one folder. Paths are relative to the top of the outermost repository. */
export interface Scope {
  path: string;
  /** The verdict on the folder itself, assuming that it holds a tracked file. */
  verdict: Verdict;
  /** Whether the folder is actually excluded, and is entered only for a `!` line or a commit's files. */
  isExcluded: boolean;
  /** The innermost repository, and where its top is. */
  repository?: Repository & { top: string };
  /** Git's `core.ignoreCase`, if there is a repository. */
  ignoreCase?: boolean;
  /** Git's rule lists, weakest first. `ai` is in the same order. */
  git: readonly RuleList[];
  ai: readonly AiRules[];
  /** Other tools' privacy files. Each stands alone, so its `!` lines undo no other file's rules. */
  privacy: readonly RuleList[];
  /** Git's rule that excludes the folder or a folder above it, whatever an `.aiignore` says. */
  gitExcludedBy?: Exclusion;
  /**
   * The lists in `git` that cannot have come with a clone, and their rule that excludes the
   * folder or a folder above it.
   */
  user?: { lists: readonly RuleList[]; excludedBy?: Exclusion };
  /** The encryption rules from the attributes files, weakest first. */
  filters?: readonly RuleList[];
  /** The encryption rules from `info/attributes`, which no other file overrides. */
  localFilter?: RuleList;
  macros?: FilterMacros;
  /**
   * The built-in rules and the user's patterns. They are absent above the root, so that a root inside
   * `node_modules` can be packed.
   */
  own?: {
    defaults: RuleList;
    sensitive: RuleList;
    unignore: RuleList;
    /**
     * The last segments of the top's own path, since `config.json` is sensitive even
     * when `.docker` is the root.
     */
    topNames: string;
  };
}

export interface Entry {
  name: string;
  isFolder: boolean;
  /** The entry comes from a commit, so it counts as tracked whatever the index says. */
  committed?: boolean;
}

const GIT_FOLDER: Verdict = { excludedBy: { rule: { source: "built-in defaults", pattern: ".git" } } };
/** A nested worktree is excluded because its files would duplicate the workspace's. */
export const NESTED_WORKTREE: Exclusion = {
  rule: { source: "built-in defaults", pattern: "another worktree of this repository" },
};
const MAX_LINES = 2 ** 24;
const PRIVACY_RANK = Number.MAX_SAFE_INTEGER;

/**
 * Decides whether an entry of a folder belongs to the workspace, and why. All ignore decisions are made here.
 */
export function judge(scope: Scope, entry: Entry): Verdict {
  if (isGitFolder(entry.name) || scope.verdict === GIT_FOLDER) return GIT_FOLDER;
  const { isFolder } = entry;
  const path = joinPath(scope.path, entry.name);
  // Tracking matters for few entries, so git's index is consulted lazily.
  const isTracked = (): boolean =>
    entry.committed ||
    (scope.repository !== undefined && tracks(scope.repository, inRepository(scope, path)));
  const gitHolds = (): boolean => isFolder || !isTracked();
  const { excludedBy, untrackedExcludedBy } = scope.verdict;
  const above = excludedBy ?? (untrackedExcludedBy && gitHolds() ? untrackedExcludedBy : undefined);

  const own = scope.own?.unignore.match(path, isFolder);
  const unignoredBy = own && (own.anchored || !above) ? own.rule : scope.verdict.unignoredBy;
  if (unignoredBy) return { unignoredBy };

  const byPrivacy =
    excludedBy?.rank === PRIVACY_RANK ? excludedBy : matchPrivacy(scope.privacy, path, isFolder);
  if (byPrivacy) return { excludedBy: byPrivacy };

  const ai = matchAi(scope.ai, path, isFolder);
  if (ai && !ai.negated) return { excludedBy: { rule: ai.rule, rank: ai.rank } };
  const includedBy = ai && bringsBack(ai, above) ? ai.rule : undefined;
  if (!includedBy && excludedBy) return { excludedBy };

  // Git stores only the encrypted text, so being tracked does not make such a file public.
  const encrypted = isFolder ? undefined : matchEncrypted(scope, path);
  if (encrypted) return { excludedBy: encrypted };
  // A cloned repository may include its own dotenv file, but never a file that the user added.
  const sensitive =
    isFolder || (includedBy && isTracked())
      ? undefined
      : scope.own?.sensitive.match(joinPath(scope.own.topNames, path), false);
  if (sensitive && !sensitive.negated) return { excludedBy: { rule: sensitive.rule } };
  if (includedBy) {
    const byUser = scope.user && (scope.user.excludedBy ?? matchGit(scope.user.lists, path, isFolder));
    if (byUser && !isTracked()) return { excludedBy: byUser };
    if (isFolder) return { includedBy, untrackedExcludedBy: byUser };
    const isIgnored = (scope.gitExcludedBy ?? matchGit(scope.git, path, false)) !== undefined;
    return { includedBy, isBroughtBack: isIgnored && !isTracked() };
  }

  const matched = above ?? matchGit(scope.git, path, isFolder);
  if (matched && !isTracked()) return { excludedBy: matched };
  const byGit = isFolder ? matched : undefined;
  const byDefault = scope.own?.defaults.match(path, isFolder);
  if (byDefault) return { excludedBy: { rule: byDefault.rule } };
  if (scope.gitExcludedBy && !isFolder && !isTracked()) return { isBroughtBack: true };
  return { untrackedExcludedBy: byGit };
}

/** Returns the scope that a folder inherits, before its own rules are added. */
export function scopeBelow(parent: Scope, name: string): Scope {
  const [path, entry] = [joinPath(parent.path, name), { name, isFolder: true }];
  const { user } = parent;
  return {
    ...parent,
    path,
    // A commit may have files here that the index no longer has, so git's rules are left to each entry.
    verdict: judge(parent, { ...entry, committed: true }),
    isExcluded: judge(parent, entry).excludedBy !== undefined,
    gitExcludedBy: parent.gitExcludedBy ?? matchGit(parent.git, path, true),
    user: user && { ...user, excludedBy: user.excludedBy ?? matchGit(user.lists, path, true) },
  };
}

/** Whether the exclusion is a line of a `.gitignore` or an excludes file, which git obeys too. */
export function isGitRule({ rule, rank, isSensitive }: Exclusion): boolean {
  return rank === undefined && !isSensitive && rule.line !== undefined;
}

/** Whether anything inside an excluded folder could be brought back, so that it must be listed. */
export function mayHoldIncluded(scope: Scope, name: string): boolean {
  const path = joinPath(scope.path, name);
  if (isGitFolder(name)) return false;
  if (scope.own?.unignore.mayReachInto(path)) return true;
  return scope.ai.some(({ list, mayInclude }) => mayInclude && list.mayReachInto(path));
}

export function isSubmodule(scope: Scope, name: string): boolean {
  return scope.repository?.submodules.has(inRepository(scope, joinPath(scope.path, name))) === true;
}

/** Returns the folder's entries that a sparse checkout keeps off the disk, in whole or in part. */
export function sparseNames(scope: Scope): ReadonlySet<string> | undefined {
  return scope.repository?.sparse.get(inRepository(scope, scope.path));
}

/** Letter case is ignored, since on most disks `.GIT/config` names the same file. */
function isGitFolder(name: string): boolean {
  return name.length === 4 && name.toLowerCase() === ".git";
}

/** The scope of the top folder, before any rule is read. */
export function topScope(): Scope {
  return { path: "", verdict: {}, isExcluded: false, git: [], ai: [], privacy: [], macros: new Map() };
}

export function inRepository({ repository }: Scope, path: string): string {
  return repository?.top ? path.slice(repository.top.length + 1) : path;
}

type AiMatch = Match & { rank: number; mayInclude: boolean };

function matchAi(files: readonly AiRules[], path: string, isFolder: boolean): AiMatch | undefined {
  for (let depth = files.length - 1; depth >= 0; depth--) {
    const { list, mayInclude } = files[depth] as AiRules;
    const match = list.match(path, isFolder);
    if (match) return { ...match, mayInclude, rank: depth * MAX_LINES + (match.rule.line ?? 0) };
  }
  return undefined;
}

function matchPrivacy(lists: readonly RuleList[], path: string, isFolder: boolean): Exclusion | undefined {
  for (const list of lists) {
    const match = list.match(path, isFolder);
    if (match && !match.negated) return { rule: match.rule, rank: PRIVACY_RANK };
  }
  return undefined;
}

function bringsBack(match: AiMatch, above: Exclusion | undefined): boolean {
  // The `!*/` of an allow-list only cancels the `*` above it. It must not include `node_modules`.
  if (!match.mayInclude || /^![*/]+$/.test(match.rule.pattern)) return false;
  // After `!src/**`, a later `src/private/` still applies.
  return !above || (match.anchored && match.rank > (above.rank ?? -1));
}

function matchEncrypted({ filters, localFilter }: Scope, path: string): Exclusion | undefined {
  const match =
    (localFilter && matchGit([localFilter], path, false)) ?? (filters && matchGit(filters, path, false));
  return match && { ...match, isSensitive: true };
}

function matchGit(lists: readonly RuleList[], path: string, isFolder: boolean): Exclusion | undefined {
  for (let depth = lists.length - 1; depth >= 0; depth--) {
    const match = lists[depth]?.match(path, isFolder);
    if (match) return match.negated ? undefined : { rule: match.rule };
  }
  return undefined;
}
