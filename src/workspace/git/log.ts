import { isWithin, toWorkspacePath } from "../../core/paths.js";
import type { Steps } from "../../core/steps.js";
import type { CommitInfo } from "../../diff/diff.js";
import { Gate } from "../gate.js";
import type { Rules } from "../ignore/rules.js";
import { readCommits } from "./commits.js";
import { changeOf, type PathChange, RAW, RAW_FLAGS } from "./diff/changed-paths.js";
import { findTop, headStamp } from "./git-folder.js";
import { isRuleFile } from "./revision-rules.js";
import { forEachMatch, git } from "./run-git.js";

/** Asks for the last `count` commits of `since..head`, stopping early once `enough` have passed the gate. */
export interface LogRequest {
  head: string;
  since?: string;
  count: number;
  enough?: number;
}

/** A commit, and what it changed against its first parent. */
interface LogEntry {
  commit: CommitInfo;
  parent?: string;
  /** The changes inside the workspace. */
  changes: PathChange[];
  /** `isEmpty` and `changesRules` describe the whole repository. */
  isEmpty: boolean;
  changesRules: boolean;
}

/** The most changes that are kept for one commit. */
const MAX_CHANGES = 500;
/** A change, or the id of the commit whose changes follow. */
const ENTRY = new RegExp(`${RAW.source}|(\\w+)\\0`, "gy");

/** Reads the commits whose messages pass the gate, newest first, and counts the hidden commits. */
export function* readLog(
  rules: Rules,
  request: LogRequest,
): Steps<{ commits: CommitInfo[]; hidden: number }> {
  const { head, since, count, enough = count } = request;
  const top = findTop(rules.root) ?? rules.root;
  // The head's stamp covers a shallow clone's depth.
  const stamp = `${head} ${since} ${count} ${headStamp(top)}`;
  const key = `log-${since ? "range" : enough < count ? "long" : "short"}`;
  const { entries } = yield* rules.git.storedSteps(key, stamp, listEntries(top, rules.root, request));

  const byId = new Map(entries.map((entry) => [entry.commit.id, entry]));
  // Few commits change a rule file, so most can reuse the rules of an earlier commit.
  const withSameRules = (id: string): string => {
    const entry = byId.get(id);
    return entry?.parent && !entry.changesRules ? withSameRules(entry.parent) : id;
  };
  const [gate, log] = [new Gate(rules), { commits: [] as CommitInfo[], hidden: 0 }];
  for (const { commit, parent, changes, isEmpty } of entries) {
    if (log.commits.length === enough) break;
    const revisions = { before: parent && withSameRules(parent), after: withSameRules(commit.id) };
    if (isEmpty || (yield* gate.passesMessage(changes, revisions))) log.commits.push(commit);
    else log.hidden++;
  }
  return log;
}

function* listEntries(
  top: string,
  root: string,
  { head, since, count }: LogRequest,
): Steps<{ entries: LogEntry[] }> {
  const commits = yield* readCommits(root, head, count, since);
  if (commits.length === 0) return { entries: [] };
  const input = commits.map(({ id }) => `${id}\n`).join("");
  const lines = yield* git(top, ["rev-list", "--no-walk=unsorted", "--parents", "--stdin"], { input });
  const pairs = lines
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" ", 2));
  const entries = new Map<string, LogEntry>(
    commits.map((commit, at) => [
      commit.id,
      { commit, parent: pairs[at]?.[1], changes: [], isEmpty: true, changesRules: false },
    ]),
  );
  const listing = yield* git(top, ["diff-tree", "--stdin", "--root", "-r", ...RAW_FLAGS], {
    input: pairs.map((pair) => `${pair.join(" ")}\n`).join(""),
  });
  const prefix = toWorkspacePath(top, root) ?? "";
  let entry: LogEntry | undefined;
  yield* forEachMatch(listing, ENTRY, (match) => {
    const id = match.at(-1);
    if (id) entry = entries.get(id);
    if (id || !entry) return;
    const change = changeOf(match);
    entry.isEmpty = false;
    entry.changesRules ||= isRuleFile(change.path);
    if (isWithin(change.path, prefix) && change.path !== prefix && entry.changes.length < MAX_CHANGES)
      entry.changes.push({ ...change, path: change.path.slice(prefix ? prefix.length + 1 : 0) });
  });
  // The result is cloned, since a matched substring would keep the whole listing in memory.
  return { entries: structuredClone([...entries.values()]) };
}
