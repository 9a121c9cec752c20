import { dirname, join, resolve } from "node:path";
import { MAX_FILE_BYTES } from "../file-bytes.js";
import { gitFoldersOf, textOf } from "./git-folder.js";
import { expandHome, type GitSettings, userFolder, usualFiles } from "./settings.js";

/** A section's header, or a key with its value. */
const ENTRY =
  /\[\s*([\w.-]+)(?:\s*"(?:[^"\\\n]|\\.)*")?\s*\]|([\w-]+)[ \t]*(?:=((?:"(?:[^"\\\n]|\\.)*"|\\.|[^\n#;])*))?|[#;][^\n]*/gs;

/**
 * Reads the settings that hide files, for a repository that git cannot or will not read. Only git knows which
 * conditional includes apply, so all included files are used.
 */
export function readSettingsWithoutGit(top: string): Omit<GitSettings, "trustsModes"> {
  const usual = usualFiles(top);
  const files = new Set(usual);
  const entries = entriesOfEnvironment();
  const include = ([key, value]: [string, string], folder: string): void => {
    if (/^include(if)?\.path$/.test(key)) files.add(resolve(folder, expandHome(value)));
  };
  for (const entry of entries) include(entry, top);
  for (const file of files) {
    for (const entry of entriesOfFile(file)) {
      entries.push(entry);
      include(entry, dirname(file));
    }
  }
  const valuesOf = (wanted: string): string[] =>
    entries.flatMap(([key, value]) => (key === wanted && value !== "" ? value : []));
  const named = (key: string, name: string, info: string): string[] => [
    join(userFolder(), name),
    ...valuesOf(key).map((value) => resolve(top, expandHome(value))),
    join(gitFoldersOf(top).common, "info", info),
  ];
  return {
    excludeFiles: named("core.excludesfile", "ignore", "exclude"),
    attributeFiles: named("core.attributesfile", "attributes", "attributes"),
    ignoreCase: valuesOf("core.ignorecase").some((value) => /^(true|yes|on|1)$/i.test(value)),
    includedFiles: [...files].filter((file) => !usual.includes(file)),
  };
}

function entriesOfEnvironment(): [key: string, value: string][] {
  const { env } = process;
  const entries: [string, string][] = [];
  for (let at = 0; at < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${at}`]; at++)
    entries.push([`${env[`GIT_CONFIG_KEY_${at}`]}`.toLowerCase(), env[`GIT_CONFIG_VALUE_${at}`] ?? ""]);
  return entries;
}

/** Keys are lower-cased and lose their subsection. As in git, a file that cannot be opened has no entries. */
function entriesOfFile(file: string): [key: string, value: string][] {
  const entries: [string, string][] = [];
  let section = "";
  for (const [, header, key, value = "true"] of textOf(file, MAX_FILE_BYTES).matchAll(ENTRY)) {
    section = header ?? section;
    if (key) entries.push([`${section}.${key}`.toLowerCase(), value.trim().replace(/"|\\\n|\\(.)/g, "$1")]);
  }
  return entries;
}
