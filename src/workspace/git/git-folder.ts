import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { orErrorCode, readPart } from "../file-bytes.js";
import { canTrustStamp } from "../stamps.js";

const INDEX_CHECKSUM_BYTES = 20;
const MAX_SYMBOLIC_REFS = 5;

/** The nearest folder, from `folder` upwards, that has a `.git`. */
export function findTop(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findTop(dirname(folder));
}

/** Returns the git directory of a working tree, and the directory that it shares with other worktrees. */
export function gitFoldersOf(top: string): { own: string; common: string } {
  const pointer = /^gitdir: (.+)/.exec(textOf(join(top, ".git")))?.[1];
  const own = resolve(top, pointer ?? ".git");
  const common = /^(.+)\n/.exec(textOf(join(own, "commondir")))?.[1];
  return { own, common: resolve(own, common ?? ".") };
}

/**
 * Returns the path of git's index. Under `git commit -a`, a hook gets a temporary index in `GIT_INDEX_FILE`,
 * which holds what will be committed.
 */
export function indexFileOf(top: string): string {
  const [{ own }, named] = [gitFoldersOf(top), process.env.GIT_INDEX_FILE];
  const file = named && resolve(top, named);
  // The variable is meant for one repository, and a hook may look at others.
  const isMeant =
    file &&
    (existsSync(join(dirname(file), "HEAD"))
      ? orErrorCode(() => realpathSync.native(own)) === realpathSync.native(dirname(file))
      : findTop(orErrorCode(() => process.cwd())) === top);
  return isMeant ? file : join(own, "index");
}

/**
 * Returns a stamp that changes when the tracked files may have. The index's
 * checksum covers coarse file times.
 */
export function indexStamp(top: string): string {
  const file = indexFileOf(top);
  const checksum = orErrorCode(() => {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size < INDEX_CHECKSUM_BYTES) return "";
    return readPart(file, size - INDEX_CHECKSUM_BYTES, INDEX_CHECKSUM_BYTES).toString("hex");
  });
  return `${file} ${stampOf(file)} ${checksum}`;
}

/** Returns a stamp that changes when `HEAD` may name another commit or branch. */
export function headStamp(top: string): string {
  const { own, common } = gitFoldersOf(top);
  const chain = [textOf(join(own, "HEAD"))];
  while (chain.length <= MAX_SYMBOLIC_REFS) {
    const target = /^ref: (refs\/.+)/.exec(chain.at(-1) as string)?.[1];
    if (!target) break;
    chain.push(textOf(join(common, target)));
  }
  const tables = [own, common].map((folder) => join(folder, "reftable", "tables.list"));
  const others = [join(common, "packed-refs"), join(common, "shallow"), ...tables];
  return [own, ...chain, ...others.map(stampOf)].join("\n");
}

/**
 * Returns a stamp that changes when any branch, tag or remote branch may have. Git renames a ref's file into
 * place, which updates its folder's time. Returns undefined while a folder's time is too recent to trust.
 */
export function refsStamp(top: string): string | undefined {
  const [folders, now] = [[join(gitFoldersOf(top).common, "refs")], Date.now()];
  let isSettled = true;
  const stamps = orErrorCode(() => {
    const found: string[] = [];
    for (const folder of folders) {
      const stat = statSync(folder);
      isSettled &&= canTrustStamp(stat, now);
      found.push(`${stat.ctimeMs} ${stat.ino}`);
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (!entry.isFile()) folders.push(join(folder, entry.name));
    }
    return found.join();
  });
  return isSettled && stamps.includes(" ") ? `${headStamp(top)}\n${stamps}` : undefined;
}

/** Git replaces such a file whole, so even two writes in one tick differ by their inodes. */
function stampOf(file: string): string {
  return orErrorCode(() => {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat ? `${stat.size} ${stat.mtimeMs} ${stat.ctimeMs} ${stat.ino}` : "";
  });
}

/**
 * Reads a small file. Returns an empty string if it is missing or too large, and the
 * error's code if it is unreadable.
 */
export function textOf(file: string, maxBytes = 8192): string {
  return orErrorCode(() => {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size < maxBytes ? readFileSync(file, "utf8") : "";
  });
}
