import { type BlockFile, type BlockWriter, blocksInMemory } from "../core/blocks.js";
import { sha256 } from "../core/sha256.js";
import { History } from "../snapshot/history.js";
import { historyInMemory, type KnownCommit, writeHistory } from "../snapshot/history-writer.js";
import type { IndexFolder } from "../store/index-folder.js";
import type { FileSet } from "../workspace/file-set.js";
import {
  followRenames,
  type LoggedCommit,
  listCommits,
  type PathChanges,
  readLoggedCommits,
  readRecentCommits,
} from "../workspace/git/changes.js";
import { withHead } from "../workspace/git/head.js";
import { depthKey } from "../workspace/git/history.js";
import { codeVersion } from "./code-versions.js";
import { ScopeFile } from "./history-scope-file.js";
import type { Resources } from "./resources.js";

/** A file is named `history-SERIAL-DEPTH-HEAD`, so that a listing has the newest last. */
const PREFIX = "history-";
const SERIAL_DIGITS = 8;
const MAX_FILES = 4;
/** For a few hundred commits, deriving the scope is quicker than finding its file. */
const MIN_BYTES_FOR_SCOPE_FILE = 256 * 1024;

/** A commit with its paths as git reported them. Renames are followed again from these for each new head. */
type LogEntry = PathChanges & { id: string };

let empty: History | undefined;

/** Loads the history, which is empty outside git. Git is run only for a head that has no stored history yet. */
export async function loadHistory(files: FileSet, resources: Resources): Promise<History> {
  const { store, git } = resources;
  const history = await withHead(
    files,
    "The history is not searched",
    resources,
    async ({ head, shallowFile }) => {
      if (!head) return undefined;
      const depth = sha256(depthKey({ folder: files.root, commit: head, shallowFile })).slice(0, 12);
      const key = `${depth} ${head}`;
      return git.recall(files.commit ? "commit's messages" : "messages", key, async () => {
        const file = await openOrBuild(store.folder, { root: files.root, head, depth });
        if (file.source.size < MIN_BYTES_FOR_SCOPE_FILE || files.commit) return new History(file);
        const scopeFile = new ScopeFile(store.folder, key);
        resources.afterReply(() => scopeFile.save());
        return new History(file, scopeFile);
      });
    },
  );
  if (history) return history;
  empty ??= historyInMemory([]);
  return empty;
}

/** `depth` changes when a shallow clone is deepened, which changes what its commits seem to have done. */
async function openOrBuild(
  folder: IndexFolder,
  { root, head, depth }: { root: string; head: string; depth: string },
): Promise<BlockFile> {
  const stored = openNewest(folder, `-${depth}-${head}`);
  if (stored) return stored;

  const earlier = openNewest(folder, `-${depth}-`);
  const fill = await readFromGit(root, head, earlier && new History(earlier));
  const names = folder.list(PREFIX);
  const serial = Number(names.at(-1)?.split("-")[1] ?? 0) + 1;
  const name = `${PREFIX}${String(serial).padStart(SERIAL_DIGITS, "0")}-${depth}-${head}`;
  folder.write(name, codeVersion("history"), fill);
  for (const old of names.slice(0, 1 - MAX_FILES)) folder.remove(old);
  return folder.open(name, codeVersion("history")) ?? blocksInMemory(fill);
}

function openNewest(folder: IndexFolder, namePart: string): BlockFile | undefined {
  const name = folder.list(PREFIX).findLast((each) => each.includes(namePart));
  return name === undefined ? undefined : folder.open(name, codeVersion("history"));
}

async function readFromGit(
  root: string,
  head: string,
  earlier: History | undefined,
): Promise<(writer: BlockWriter) => void> {
  const log = earlier ? await logAfter(root, head, earlier) : await readRecentCommits(root, head);
  const names = followRenames(log);
  const commits = log.map((commit, age) => ({ ...commit, paths: names[age] as string[] }));
  return (writer) => {
    writeHistory(writer, commits, earlier);
    writer.addJson(
      "log",
      log.map(({ id, paths, renames }): LogEntry => ({ id, paths, renames })),
    );
  };
}

/**
 * Lists the commits anew, which is quick, and reads only those that `earlier` lacks. So the result equals a first read,
 * even after a merge or rebase.
 */
async function logAfter(
  root: string,
  head: string,
  earlier: History,
): Promise<(LoggedCommit | (LogEntry & KnownCommit))[]> {
  const ids = await listCommits(root, head);
  const earlierLog = earlier.file.json<LogEntry[]>("log");
  const known = new Map(earlierLog.map((entry, earlierAge) => [entry.id, { ...entry, earlierAge }]));
  const unseen = await readLoggedCommits(
    root,
    ids.filter((id) => !known.has(id)),
  );
  const added = new Map(unseen.map((commit) => [commit.id, commit]));
  return ids.flatMap((id) => known.get(id) ?? added.get(id) ?? []);
}
