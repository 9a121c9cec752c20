import { lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isMissingFile } from "../../core/errors.js";
import { toWorkspacePath } from "../../core/paths.js";
import { decodeAs, decodeText, isGuess, UTF8 } from "../../text/decode.js";
import { digestOfFile, MAX_FILE_BYTES, orErrorCode } from "../file-bytes.js";
import { findTop } from "../git/git-folder.js";
import { isNestedWorktree } from "../git/worktrees.js";
import { AI_RULE_FILES } from "./file-names.js";

/** The file system lookups on which rules can depend. */
const LOOKUPS = {
  top: (root: string): string => outermostWithRules(findTop(root) ?? root) ?? findTop(root) ?? root,
  gitTop: (root: string): string => findTop(root) ?? "",
  inode: (path: string): string => `${statSync(path, { throwIfNoEntry: false })?.ino}`,
  exists: (path: string): string => (isPresent(path) ? "yes" : ""),
  worktree: (folder: string): string => (isNestedWorktree(folder) ? "yes" : ""),
  bytes: (file: string): string => digestOfFile(file, true),
  bytesUnlessLink: (file: string): string => digestOfFile(file, false),
};

/** Where a workspace lies among the folders whose rules apply to it. */
export interface RuleLocation {
  root: string;
  /** The outermost folder with rules for the workspace. */
  top: string;
  /** The path of the root, relative to the top. */
  prefix: string;
  /** The path of the root's repository, relative to the top. Above it, only AI rule files apply. */
  gitTop: string;
}

/** Returns a file's path relative to the root, which may start with `..`. */
export function fromRoot({ root }: RuleLocation, file: string): string {
  return relative(root, file).split(sep).join("/");
}

/** One lookup and its result. */
export interface RuleSource {
  lookup: keyof typeof LOOKUPS;
  path: string;
  /** The value is null once the lookup has given two different results. */
  value: string | null;
  /** True if a watcher's events report changes to this source. */
  isWatched: boolean;
}

/** Records everything that a set of rules was built from, apart from git's answers and folder listings. */
export class RuleSources {
  readonly #sources = new Map<string, RuleSource>();

  constructor(stored: readonly RuleSource[] = []) {
    for (const source of stored) this.#sources.set(`${source.lookup} ${source.path}`, source);
  }

  /** Looks up the workspace's location, and records the lookups. */
  locate(root: string): RuleLocation {
    const top = this.note("top", root);
    // The inode is recorded because a watcher follows the folder and not its name.
    this.note("inode", root);
    const gitTop = toWorkspacePath(top, this.note("gitTop", root) || top) ?? "";
    return { root, top, prefix: toWorkspacePath(top, root) ?? "", gitTop };
  }

  get all(): RuleSource[] {
    return [...this.#sources.values()];
  }

  /**
   * Repeats the lookups. With `trustsEvents` it skips those that a watcher covers,
   * which may be hundreds of files.
   */
  haveChanged(trustsEvents: boolean): boolean {
    for (const { lookup, path, value, isWatched } of this.#sources.values())
      if (!(trustsEvents && isWatched) && LOOKUPS[lookup](path) !== value) return true;
    return false;
  }

  /**
   * Performs a lookup and records the result. Note a file before reading it, so that a
   * change in between is detected.
   */
  note(lookup: RuleSource["lookup"], path: string, isWatched = false): string {
    const [key, value] = [`${lookup} ${path}`, LOOKUPS[lookup](path)];
    const earlier = this.#sources.get(key);
    if (!earlier) this.#sources.set(key, { lookup, path, value, isWatched });
    else if (earlier.value !== value) earlier.value = null;
    return value;
  }
}

/**
 * A folder's `.aiignore` or privacy file applies to every workspace below it, even in a
 * submodule or a nested clone.
 */
function outermostWithRules(folder: string): string | undefined {
  const above = dirname(folder) === folder ? undefined : outermostWithRules(dirname(folder));
  return above ?? (AI_RULE_FILES.some((name) => isPresent(join(folder, name))) ? folder : undefined);
}

/**
 * Matches from a name's first non-ASCII character to its last, whose second byte may look like
 * ASCII in a two-byte encoding.
 */
const BEYOND_ASCII = /[^ -~](?:[^/]*[^ -~])?[@-~]?/g;

/** Decodes a rule file. NUL bytes in a partly binary file are kept, because they mark the garbled lines. */
export function decodeRuleText(bytes: Buffer): string {
  const decoded = decodeText(bytes);
  if (!decoded && !bytes.includes(0)) throw new Error("it is not text");
  if (decoded && !isGuess(decoded.encoding)) return decoded.text;
  // A wrongly guessed encoding would match nothing, so a name that is not UTF-8 becomes a wildcard.
  return decodeAs(bytes, UTF8).replace(/^[^!\n].*/gm, (line) =>
    line.includes("\ufffd") ? line.replace(BEYOND_ASCII, "[^ -~]*") : line,
  );
}

/** Whether a path exists. A broken symlink counts, since the rules that it pointed to are unknown. */
export function isPresent(path: string): boolean {
  return orErrorCode(() => (lstatSync(path, { throwIfNoEntry: false }) ? "yes" : "")) === "yes";
}

/** Returns an empty string if there is no such file. */
export function readRuleText(file: string, followsLink = true): string {
  try {
    const stat = (followsLink ? statSync : lstatSync)(file, { throwIfNoEntry: false });
    if (!stat?.isFile()) return "";
    if (stat.size > MAX_FILE_BYTES) throw new Error("it is over 10 MB");
    return decodeRuleText(readFileSync(file));
  } catch (error) {
    if (isMissingFile(error)) return "";
    throw error;
  }
}
