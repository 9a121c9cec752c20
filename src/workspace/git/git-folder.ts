import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { codeOf } from "../../core/errors.js";

/** Where git keeps a working tree's own files, and those that it shares with other worktrees. */
export function gitFoldersOf(top: string): { own: string; common: string } {
  const pointer = /^gitdir: (.+)/.exec(textOf(join(top, ".git")))?.[1];
  const own = resolve(top, pointer ?? ".git");
  const common = /^(.+)\n/.exec(textOf(join(own, "commondir")))?.[1];
  return { own, common: resolve(own, common ?? ".") };
}

/** Changes when the tracked files or the repository's settings may have. Asking git would take a process. */
export function indexStamp(top: string): string {
  const { own, common } = gitFoldersOf(top);
  return [join(own, "index"), join(common, "config"), join(own, "config.worktree")].map(stampOf).join("\n");
}

/** Changes when `HEAD` may name another commit or branch. */
export function headStamp(top: string): string {
  const { own, common } = gitFoldersOf(top);
  const head = textOf(join(own, "HEAD"));
  const branch = /^ref: (refs\/.+)/.exec(head)?.[1];
  const tables = [own, common].map((folder) => join(folder, "reftable", "tables.list"));
  const others = [join(common, "packed-refs"), join(common, "shallow"), ...tables];
  return [head, branch && textOf(join(common, branch)), ...others.map(stampOf)].join("\n");
}

/** Git replaces such a file whole, so even two writes in one tick differ by their inodes. */
function stampOf(file: string): string {
  return orCode(() => {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat ? `${stat.size} ${stat.mtimeMs} ${stat.ctimeMs} ${stat.ino}` : "";
  });
}

function textOf(file: string): string {
  return orCode(() => {
    const stat = statSync(file, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size < 8192 ? readFileSync(file, "utf8") : "";
  });
}

/** A failure is part of the stamp. Git meets it too, and is the one to say what it means. */
function orCode(read: () => string): string {
  try {
    return read();
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    return code;
  }
}
