// A workspace's rows in `user.db` have a fixed key, and the `folders` table maps folders to keys. The rows
// therefore follow a moved folder, and a wrong guess about a folder cannot delete or overwrite any row.
import { randomUUID } from "node:crypto";
import { type Fingerprint, fingerprintOf, isSameFolder, isStillAtItsPath, replaces } from "./fingerprint.js";
import type { Connection } from "./sqlite.js";

interface Folder extends Fingerprint {
  id: number;
  workspace: string;
  firstSeenAt: number;
}

const FOLDERS =
  "SELECT rowid AS id, workspace, path, inode, clone, origin, first_seen_at AS firstSeenAt FROM folders";

/** Returns the key of a folder whose fingerprint is unchanged. Any other folder needs `assignKey`. */
export function knownKey(user: Connection, { path, inode, clone, origin }: Fingerprint): string | undefined {
  const sql = `${FOLDERS} WHERE path = ? AND inode = ? AND clone = ? AND origin = ?`;
  const folder = user.get<Folder>(sql, path, inode, clone, origin);
  return folder && !successorElsewhere(user, folder, path) ? folder.workspace : undefined;
}

/**
 * Finds the key that a folder had, even before a move. Nothing is written, so the folder
 * need not be a workspace now.
 */
export function earlierKey(user: Connection, found: Fingerprint): string | undefined {
  const folders = user.all<Folder>(`${FOLDERS} ORDER BY rowid DESC`);
  const known =
    folders.find((each) => isSameFolder(each, found) && !isStillAtItsPath(each, found)) ??
    folders.find((each) => replaces(each, found));
  return known?.workspace ?? (folders.some((each) => each.workspace === found.path) ? undefined : found.path);
}

/** Records a folder that is new, has moved or has changed. The caller holds the write lock. */
export function assignKey(user: Connection, found: Fingerprint, now: number): string {
  recordPathKeys(user, now);
  const folders = user.all<Folder>(`${FOLDERS} ORDER BY rowid DESC`);
  const matches = folders.filter((each) => isSameFolder(each, found) && !isStillAtItsPath(each, found));
  const own = matches.find(({ path }) => path === found.path) ?? matches[0];
  // A folder first seen during `git clone` has no reflog yet, so what it replaces is decided later.
  const isUndecided = !own || (own.path === found.path && own.clone === "" && !hasSaved(user, own.workspace));
  const latest = new Map(folders.toReversed().map((each) => [each.workspace, each]));
  const replaced = isUndecided
    ? folders.find((each) => each !== own && latest.get(each.workspace) === each && replaces(each, found))
    : undefined;
  if (!own || replaced) return addFolder(user, found, replaced?.workspace ?? newKey(user, found.path), now);
  const sql = "UPDATE OR REPLACE folders SET path = ?, clone = ?, origin = ? WHERE rowid = ?";
  user.run(sql, found.path, found.clone, found.origin, own.id);
  const successor = successorElsewhere(user, own, found.path);
  if (successor) separate(user, successor);
  return own.workspace;
}

/** Records another database's folders in `user`, and returns a map from its keys to the keys in `user`. */
export function mergeKeys(other: Connection, user: Connection, now: number): Map<string, string> {
  recordPathKeys(other, now);
  const folders = other.all<Folder>(`${FOLDERS} ORDER BY rowid`);
  const latest = new Map(folders.map((folder) => [folder.workspace, folder]));
  return new Map([...latest].map(([key, folder]) => [key, assignKey(user, folder, now)]));
}

/**
 * Release 1.0.0 used the path as the key. All its folders are recorded at once, so that
 * their later moves are detected.
 */
function recordPathKeys(user: Connection, now: number): void {
  if (user.get("SELECT 1 FROM folders")) return;
  const sql = `SELECT workspace FROM selections UNION SELECT workspace FROM issues
               UNION SELECT workspace FROM context_queries`;
  for (const { workspace } of user.all<{ workspace: string }>(sql)) {
    const found = fingerprintOf(workspace);
    if (found) addFolder(user, found, workspace, now);
  }
}

function addFolder(user: Connection, found: Fingerprint, workspace: string, now: number): string {
  const { path, inode, clone, origin } = found;
  user.run("DELETE FROM folders WHERE path = ? AND inode = ? AND clone = ''", path, inode);
  user.run("REPLACE INTO folders VALUES (?, ?, ?, ?, ?, ?)", workspace, path, inode, clone, origin, now);
  return workspace;
}

/**
 * The first folder at a path gets the path as its key, and thus inherits the rows that release 1.0.0 wrote.
 */
function newKey(user: Connection, path: string): string {
  return user.get("SELECT 1 FROM folders WHERE workspace = ?", path) ? randomUUID() : path;
}

function hasSaved(user: Connection, workspace: string): boolean {
  const sql =
    "SELECT 1 FROM selections WHERE workspace = ? UNION ALL SELECT 1 FROM issues WHERE workspace = ?";
  return user.get(sql, workspace, workspace) !== undefined;
}

/** Finds the first folder that was mistaken for this folder's replacement. */
function successorElsewhere(user: Connection, { workspace, id }: Folder, path: string): Folder | undefined {
  const sql = `${FOLDERS} WHERE workspace = ? AND rowid > ? AND path != ? ORDER BY rowid`;
  return user.get<Folder>(sql, workspace, id, path);
}

/**
 * Gives a mistaken successor its own key and its own queries. Both folders keep the
 * selections saved since it appeared.
 */
function separate(user: Connection, { workspace, id, firstSeenAt }: Folder): void {
  const key = randomUUID();
  user.run("UPDATE folders SET workspace = ? WHERE workspace = ? AND rowid >= ?", key, workspace, id);
  for (const sql of [
    "UPDATE context_queries SET workspace = ? WHERE workspace = ? AND created_at >= ?",
    "INSERT INTO selections SELECT ?, name, choices, updated_at FROM selections WHERE workspace = ? AND updated_at >= ?",
  ])
    user.run(sql, key, workspace, firstSeenAt);
}
