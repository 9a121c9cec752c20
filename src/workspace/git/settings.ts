import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { toWorkspacePath } from "../../core/paths.js";
import { sha256 } from "../../core/sha256.js";
import { type Steps, together } from "../../core/steps.js";
import { digestOfFile } from "../file-bytes.js";
import { gitFoldersOf } from "./git-folder.js";
import type { GitMemory, Stamped } from "./git-memory.js";
import { type GitResult, gitFailure, gitStep, outputOf } from "./run-git.js";

/** The settings that decide which files are hidden. */
export interface RuleSettings {
  /** The global excludes file and `info/exclude`, weakest first. */
  excludeFiles: string[];
  /** The global attributes file and, last, `info/attributes`. */
  attributeFiles: string[];
  ignoreCase: boolean;
}

/** What git's configuration says about a working tree's files. */
export interface GitSettings extends RuleSettings {
  /** `core.fileMode`. */
  trustsModes: boolean;
  /** The files that the configuration depends on, beyond those that git always looks for. */
  includedFiles: string[];
}

/** The variables that choose the git program, its configuration and the repositories that it accepts. */
const VARIABLES = /^(GIT_(CONFIG|CEILING|DISCOVERY|TEST)|HOME|(XDG_CONFIG_HOME|USERPROFILE|PATH|SUDO_UID)$)/i;
const CONFIG_ENTRY = /([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/gy;

/**
 * Returns a stamp that changes when the settings may have. It hashes the files,
 * since people edit them in place.
 */
export function settingsStamp(top: string, includedFiles: readonly string[]): string {
  const variables = Object.keys(process.env).filter((name) => VARIABLES.test(name));
  return sha256(
    JSON.stringify([
      variables.sort().map((name) => [name, process.env[name]]),
      [...usualFiles(top), ...includedFiles].map((file) => [file, digestOfFile(file, true)]),
      statSync(top, { throwIfNoEntry: false })?.uid,
    ]),
  );
}

export function* loadSettings(top: string, memory: GitMemory): Steps<Stamped<GitSettings>> {
  const key = `settings-${sha256(top).slice(0, 12)}`;
  let known = memory.last<Stamped<GitSettings>>(key);
  for (;;) {
    const files = known?.includedFiles ?? [];
    const stamp = settingsStamp(top, files);
    if (known?.stamp === stamp) return known;
    const settings = yield* readSettings(top);
    // A file must be stamped before git reads it, so finding a new file needs another round.
    if (`${settings.includedFiles}` === `${files}`) return memory.store(key, { ...settings, stamp });
    known = { ...settings, stamp: "" };
  }
}

function* readSettings(top: string): Steps<GitSettings> {
  const get = (type: string, key: string): string[] => ["config", `--type=${type}`, "-z", "--get", key];
  const [found, listed, excludes, attributes, cases, modes, system] = (yield* together(
    [
      ["rev-parse", "--git-path", "info/exclude", "--show-toplevel"],
      ["config", "--list", "--show-origin", "-z"],
      get("path", "core.excludesFile"),
      get("path", "core.attributesFile"),
      get("bool", "core.ignoreCase"),
      get("bool", "core.fileMode"),
      // Git before 2.42 rejects this command, and reveals the system file only if that file has a setting.
      ["var", "GIT_CONFIG_SYSTEM"],
    ].map((args) => gitStep(top, args)),
  )) as [GitResult, GitResult, GitResult, GitResult, GitResult, GitResult, GitResult];
  const [infoExclude = "", reportedTop = ""] = outputOf(["rev-parse"], found).split("\n");
  if (!existsSync(reportedTop) || toWorkspacePath(top, realpathSync.native(reportedTop)) !== "")
    throw gitFailure("rev-parse", "its .git does not describe this folder");
  const files = filesBehind(outputOf(["config"], listed), top);
  if (system.exitCode === 0) files.add(resolve(top, system.stdout.trim()));
  for (const file of usualFiles(top)) files.delete(file);
  return {
    excludeFiles: [settingIn(excludes) ?? join(userFolder(), "ignore"), infoExclude].map((file) =>
      resolve(top, file),
    ),
    attributeFiles: [
      settingIn(attributes) ?? join(userFolder(), "attributes"),
      join(dirname(infoExclude), "attributes"),
    ].map((file) => resolve(top, file)),
    ignoreCase: settingIn(cases) === "true",
    trustsModes: settingIn(modes) !== "false",
    includedFiles: [...files],
  };
}

/** Lists the files that supplied a setting, and the included files, which may be created later. */
function filesBehind(listing: string, top: string): Set<string> {
  const files = new Set<string>();
  for (const [, origin = "", key = "", value = ""] of listing.matchAll(CONFIG_ENTRY)) {
    const file = origin.startsWith("file:") ? resolve(top, origin.slice("file:".length)) : undefined;
    if (file) files.add(file);
    if (!/^include(if\..*)?\.path$/s.test(key)) continue;
    files.add(resolve(dirname(file ?? top), expandHome(value)));
    if (key.startsWith("includeif.onbranch:")) files.add(join(gitFoldersOf(top).own, "HEAD"));
  }
  return files;
}

export function usualFiles(top: string): string[] {
  const { own, common } = gitFoldersOf(top);
  const { GIT_CONFIG_SYSTEM = "/etc/gitconfig", GIT_CONFIG_GLOBAL = join(home(), ".gitconfig") } =
    process.env;
  return [
    resolve(top, GIT_CONFIG_SYSTEM),
    resolve(top, GIT_CONFIG_GLOBAL),
    join(userFolder(), "config"),
    join(common, "config"),
    join(own, "config.worktree"),
  ];
}

/** Git for Windows prefers HOME if it is set, whereas Node ignores it there. */
function home(): string {
  return process.env.HOME || homedir();
}

export function expandHome(path: string): string {
  return path.startsWith("~/") ? join(home(), path.slice(2)) : path;
}

export function userFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "git");
}

function settingIn(result: GitResult): string | undefined {
  return result.exitCode === 1 ? undefined : outputOf(["config"], result).slice(0, -1);
}
