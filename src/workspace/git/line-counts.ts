import type { Change, LineCount } from "../../core/activity.js";
import { PLAIN_LOG } from "./history.js";
import { runGit } from "./run-git.js";

// These flags match those that listed each commit's paths, so git returns the files in the same order.
const LOG = [...PLAIN_LOG, "--no-walk=unsorted", "--stdin", "--numstat", "-M100%", "--format=/%H"];

/** Counts each commit's changed lines, under the files' current names. A binary file has no lines. */
export async function countLines(
  folder: string,
  changes: readonly Change[],
): Promise<Map<string, LineCount[]>> {
  const stdout = await runGit(folder, LOG, changes.map(({ id }) => `${id}\n`).join(""));
  const counts = new Map<string, LineCount[]>();
  const fields = stdout.split("\0");
  for (let at = 0; fields[at]?.startsWith("/"); ) {
    const id = (fields[at++] ?? "").slice(1);
    const paths = changes.find((change) => change.id === id)?.paths ?? [];
    const own: LineCount[] = [];
    for (; /^\n?[\d-]/.test(fields[at] ?? ""); at++) {
      const [, added, removed, name] = /^\n?(\S+)\t(\S+)\t(.*)$/s.exec(fields[at] ?? "") ?? [];
      // A rename has its two names in the fields that follow.
      if (name === "") at += 2;
      else
        own.push({ path: paths[own.length] ?? "", added: Number(added) || 0, removed: Number(removed) || 0 });
    }
    if (own.length === paths.length) counts.set(id, own);
  }
  return counts;
}
