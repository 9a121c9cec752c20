import type { Change } from "../../core/activity.js";
import { shorten } from "../../text/lines.js";
import { depthKey, type GitNotes, type HistoryRequest, PLAIN_LOG } from "./history.js";
import { runGit } from "./run-git.js";

/** A commit as git tells it, with the paths of its own time. */
interface Logged extends Change {
  renames: [from: string, to: string][];
}

const MAX_COMMITS = 12_000;
/** A commit that changes more is an import or a sweep, and says nothing of any one file. */
const MAX_PATHS = 50;
const MAX_TEXT_LENGTH = 300;
const TRAILER = /^[A-Z][a-z]+(-[A-Za-z]+)+: .*$/gm;
const LOG = [
  PLAIN_LOG,
  // Only exact renames, since they need no file's content.
  ["--no-walk=unsorted", "--stdin", "--name-status", "-M100%"],
  // No status starts with a slash.
  ["--format=/%H %ct %an%x00%s%x00%b"],
].flat();

/**
 * The last commits that lead to this one, without merges. Git lists them afresh each time, which is quick,
 * and only those not seen before are read. So after any merge or rebase they are what a first read gives.
 */
export async function loadChanges(request: HistoryRequest, notes: GitNotes): Promise<Change[]> {
  const { folder, commit } = request;
  const key = `changes ${depthKey(request)}`;
  const stored = notes.get<{ commit: string; log: Logged[] }>(key);
  if (stored?.commit === commit) return followRenames(stored.log);

  const listed = await runGit(folder, [
    "rev-list",
    "--no-merges",
    `--max-count=${MAX_COMMITS}`,
    commit,
    "--",
  ]);
  const ids = listed.split("\n").filter(Boolean);
  const known = new Map(stored?.log.map((each) => [each.id, each]));
  const unseen = ids.filter((id) => !known.has(id));
  for (const each of await readLog(folder, unseen)) known.set(each.id, each);
  const log = ids.flatMap((id) => known.get(id) ?? []);
  await notes.put({ [key]: { commit, log } });
  return followRenames(log);
}

async function readLog(folder: string, ids: readonly string[]): Promise<Logged[]> {
  if (ids.length === 0) return [];
  const fields = (await runGit(folder, LOG, `${ids.join("\n")}\n`)).split("\0");
  let at = 0;
  const next = (): string => fields[at++] ?? "";
  const log: Logged[] = [];
  while (fields[at]?.startsWith("/")) {
    const [id = "", time, ...author] = next().slice(1).split(" ");
    const subject = shorten(next(), MAX_TEXT_LENGTH);
    const body = shorten(next().replace(TRAILER, "").trim(), MAX_TEXT_LENGTH);
    const [paths, renames]: [string[], Logged["renames"]] = [[], []];
    while (/^\n?[A-Z]/.test(fields[at] ?? "")) {
      if (next().trim().startsWith("R")) renames.push([next(), next()]);
      else paths.push(next());
    }
    const told = { id, time: Number(time) * 1000, author: author.join(" "), subject, body };
    log.push({ ...told, paths: paths.length > MAX_PATHS ? [] : paths, renames });
  }
  return log;
}

function followRenames(log: readonly Logged[]): Change[] {
  const laterNames = new Map<string, string>();
  const nameNow = (path: string): string => laterNames.get(path) ?? path;
  return log.map(({ renames, ...change }) => {
    const paths = change.paths.map(nameNow);
    // All are looked up first, since two files can swap names.
    for (const [from, to] of renames.map(([from, to]) => [from, nameNow(to)] as const))
      laterNames.set(from, to);
    return { ...change, paths };
  });
}
