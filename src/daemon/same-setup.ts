import { existsSync, readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { unlessSystemError } from "../core/errors.js";
import { HAS_PIPES } from "./note.js";
import type { Setup } from "./setup.js";

/** Matches a model that is given by a relative path. It searches plain text, so it may also match a comment. */
const RELATIVE_MODEL = /local:\./;
const RELATIVE_FILE = /^(?![/\\~]|[a-z]:)(?!.*-----)./is;

/** Whether processes with these two setups give the same answers. */
export function answerAlike(a: Setup, b: Setup): boolean {
  return (
    a.build === b.build &&
    a.settingsFile === b.settingsFile &&
    a.dataFolder === b.dataFolder &&
    a.access === b.access &&
    isDeepStrictEqual(a.variables, b.variables) &&
    (a.programPath === b.programPath || findGit(a) === findGit(b)) &&
    (a.cwd === b.cwd || !hasRelativePath(a))
  );
}

function findGit({ programPath, cwd }: Setup): string | undefined {
  return programPath
    .split(delimiter)
    .map((folder) => resolve(cwd, folder, HAS_PIPES ? "git.exe" : "git"))
    .find((file) => existsSync(file));
}

function hasRelativePath({ variables, settingsFile }: Setup): boolean {
  const isRelative = ([name, value]: [string, string]): boolean =>
    (/^REPOBRIEF_TEAM_(CA|CERT|KEY)$/.test(name) ? RELATIVE_FILE : RELATIVE_MODEL).test(value.trim());
  if (Object.entries(variables).some(isRelative)) return true;
  const settings = existsSync(settingsFile) && unlessSystemError(() => readFileSync(settingsFile, "latin1"));
  // Without its NULs, UTF-16 reads as ASCII.
  return RELATIVE_MODEL.test((settings || "").replaceAll("\0", ""));
}
