import { readlinkSync, statSync } from "node:fs";
import { dataFolderFor, defaultUserSettingsFile } from "../config/places.js";
import { unlessSystemError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";

/** Everything in a process's environment that can change an answer. */
export interface Setup {
  build: string;
  settingsFile: string;
  dataFolder: string;
  variables: Record<string, string>;
  /** The user, the groups and the mounts: together they decide which files the process sees. */
  access: string;
  /** `PATH`, which matters only because it selects the git program. */
  programPath: string;
  /** The current folder, which matters only for settings with relative paths. It is empty if it was deleted. */
  cwd: string;
}

const READ_VARIABLES =
  /^(REPOBRIEF_|GIT_|HF_|SSL_CERT_|NODE_(OPTIONS|EXTRA_CA|TLS_|USE_))|^(HOME|USERPROFILE|XDG_CONFIG_HOME|(HTTPS?|NO)_PROXY|(GH|GITHUB)_(TOKEN|API_URL)|(OPENAI|GEMINI|GOOGLE)_API_KEY)$/i;
/** These match the pattern above, but no answer depends on them. Editors and git hooks set many of them. */
const IGNORED_VARIABLES =
  /^REPOBRIEF_(HOME|SETTINGS|BACKGROUND|TOKEN|DEBUG)$|^GIT_(AUTHOR_|COMMITTER_|SSH|(SEQUENCE_)?EDITOR$|PAGER$|ASKPASS$|TERMINAL_PROMPT$|EXEC_PATH$|PREFIX$|INDEX_FILE$)/i;

export function currentSetup(): Setup {
  const variables: Record<string, string> = {};
  for (const name of Object.keys(process.env))
    if (READ_VARIABLES.test(name) && !IGNORED_VARIABLES.test(name)) variables[name] = process.env[name] ?? "";
  return {
    build: currentBuild(),
    settingsFile: defaultUserSettingsFile(),
    dataFolder: dataFolderFor(),
    variables,
    access: `${process.geteuid?.()} ${process.getgroups?.()} ${namespaceOf("mnt")}`,
    programPath: process.env.PATH ?? "",
    cwd: unlessSystemError(() => process.cwd()) ?? "",
  };
}

/** Changes with each install and each build, whatever the version says. */
export function currentBuild(): string {
  const file = packageFile("dist/bundle/command.cjs");
  const stat = statSync(file, { throwIfNoEntry: false });
  return `${file} ${stat?.size} ${stat?.mtimeMs} ${stat?.ino}`;
}

/** Tells containers and sandboxes apart on Linux. Elsewhere it is empty. */
export function namespaceOf(kind: "mnt" | "pid"): string {
  return (
    (process.platform === "linux" && unlessSystemError(() => readlinkSync(`/proc/self/ns/${kind}`))) || ""
  );
}
