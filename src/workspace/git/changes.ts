import type { Change } from "../../core/activity.js";
import { shorten } from "../../text/lines.js";
import { PLAIN_LOG } from "./history.js";
import { runGit } from "./run-git.js";

/** The files that a commit changed, under the names that they had then. */
export interface PathChanges {
  paths: readonly string[];
  renames: readonly [from: string, to: string][];
}

export type LoggedCommit = Change & PathChanges;

const MAX_COMMITS = 12_000;
/** A larger commit is an import or a mass edit, and says nothing about any one file. */
const MAX_PATHS = 50;
const MAX_TEXT_LENGTH = 300;
const TRAILER = /^[A-Z][a-z]+(-[A-Za-z]+)+: .*$/gm;
const RECENT = ["--no-merges", `--max-count=${MAX_COMMITS}`];
const LOG = [
  PLAIN_LOG,
  // Only exact renames are detected, since that needs no file contents.
  ["--name-status", "-M100%"],
  // A leading slash marks each commit, since no status starts with a slash.
  ["--format=/%H %ct %an%x00%s%x00%b"],
].flat();

/** Lists the ids of a commit and its recent ancestors, newest first and without merges. */
export async function listCommits(folder: string, commit: string): Promise<string[]> {
  const listed = await runGit(folder, ["rev-list", ...RECENT, commit, "--"]);
  return listed.split("\n").filter(Boolean);
}

export async function readLoggedCommits(folder: string, ids: readonly string[]): Promise<LoggedCommit[]> {
  if (ids.length === 0) return [];
  return parseLog(await runGit(folder, [...LOG, "--no-walk=unsorted", "--stdin"], `${ids.join("\n")}\n`));
}

/** Reads all the commits that `listCommits` lists, in one walk. */
export async function readRecentCommits(folder: string, commit: string): Promise<LoggedCommit[]> {
  return parseLog(await runGit(folder, [...LOG, ...RECENT, commit, "--"]));
}

function parseLog(output: string): LoggedCommit[] {
  const fields = output.split("\0");
  let at = 0;
  const next = (): string => fields[at++] ?? "";
  const log: LoggedCommit[] = [];
  while (fields[at]?.startsWith("/")) {
    const [id = "", time, ...author] = next().slice(1).split(" ");
    const subject = shorten(next(), MAX_TEXT_LENGTH);
    const body = shorten(next().replace(TRAILER, "").trim(), MAX_TEXT_LENGTH);
    const [paths, renames]: [string[], [string, string][]] = [[], []];
    while (/^\n?[A-Z]/.test(fields[at] ?? "")) {
      if (next().trim().startsWith("R")) renames.push([next(), next()]);
      else paths.push(next());
    }
    const message = { id, time: Number(time) * 1000, author: author.join(" "), subject, body };
    log.push({ ...message, paths: paths.length > MAX_PATHS ? [] : paths, renames });
  }
  return log;
}

/** Translates each commit's paths to their current names. The log must be sorted newest first. */
export function followRenames(log: readonly PathChanges[]): string[][] {
  const laterNames = new Map<string, string>();
  const nameNow = (path: string): string => laterNames.get(path) ?? path;
  return log.map(({ paths, renames }) => {
    const names = paths.map(nameNow);
    // All names are looked up before any is updated, since two files can swap names.
    for (const [from, to] of renames.map(([from, to]) => [from, nameNow(to)] as const))
      laterNames.set(from, to);
    return names;
  });
}
