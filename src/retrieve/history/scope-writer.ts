import type { BlockWriter } from "../../core/blocks.js";
import { SOURCE, TEST } from "../../core/file-role.js";
import type { FileTable } from "../../snapshot/file-table.js";
import type { History } from "../../snapshot/history.js";

/** Computes the blocks that `ScopedLog` reads, in one pass over the commits. Returns a function to write them. */
export function deriveScope(
  history: History,
  table: FileTable,
  inScope: Uint8Array,
): (writer: BlockWriter) => void {
  const { roles } = table;
  const { starts: pathStarts, values: paths } = history.pathsByCommit;
  const { fileIds, rowOfPath } = matchPaths(history, table.paths.paths, inScope);
  const starts = new Int32Array(history.length + 1);
  const rows = new Int32Array(paths.length);
  const shares = new Float64Array(history.length);
  const commitCounts = new Int32Array(fileIds.length);
  const churn = new Float64Array(fileIds.length);
  const latest = new Float64Array(fileIds.length);
  const tested = new Float64Array(fileIds.length);
  const shareOf: number[] = [];
  const [churnDecay, latestDecay, testedDecay] = [decayOf(1500), decayOf(15), decayOf(700)];
  let [churnWeight, latestWeight, testedWeight] = [1, 1, 1];
  for (let commit = 0, from = 0, end = 0; commit < shares.length; commit++) {
    const start = end;
    let sources = 0;
    let hasTest = false;
    for (const last = pathStarts[commit + 1] as number; from < last; from++) {
      const row = rowOfPath[paths[from] as number] as number;
      if (row < 0) continue;
      rows[end++] = row;
      const role = roles[fileIds[row] as number];
      if (role === SOURCE) sources++;
      else if (role === TEST) hasTest = true;
    }
    starts[commit + 1] = end;
    shareOf[sources] ??= Math.max(1, sources) ** -0.75;
    const share = shareOf[sources] as number;
    if (end > start) shares[commit] = share;
    for (let at = start; at < end; at++) {
      const row = rows[at] as number;
      (commitCounts[row] as number)++;
      (churn[row] as number) += share * churnWeight;
      (latest[row] as number) += share * latestWeight;
      // A commit that changes a test probably changes behaviour, so it resembles a task.
      if (hasTest) (tested[row] as number) += share * testedWeight;
    }
    churnWeight *= churnDecay;
    latestWeight *= latestDecay;
    testedWeight *= testedDecay;
  }
  const blocks = {
    "file ids": fileIds,
    "path rows": rowOfPath,
    "commit starts": starts,
    "commit rows": rows.subarray(0, starts.at(-1)),
    shares,
    "commit counts": commitCounts,
    churn: dampen(churn),
    "latest-churn": dampen(latest),
    "tested-churn": dampen(tested),
  };
  return (writer) => {
    for (const [name, data] of Object.entries(blocks)) writer.add(name, data);
  };
}

/** The factor by which a commit counts less than the next newer one, if it counts half after `halfLife` commits. */
function decayOf(halfLife: number): number {
  return 0.5 ** (1 / halfLife);
}

/** Matches the history's paths to the workspace's by merging the two sorted lists. */
function matchPaths(
  { paths }: History,
  present: readonly string[],
  inScope: Uint8Array,
): { fileIds: Int32Array; rowOfPath: Int32Array } {
  const [fileIds, rowOfPath] = [new Int32Array(paths.length), new Int32Array(paths.length).fill(-1)];
  let rows = 0;
  for (let index = 0, file = 0; index < paths.length && file < present.length; index++) {
    const path = paths.at(index);
    if (present[file] !== path) file = seek(present, path, file);
    if (present[file] !== path) continue;
    if (inScope[file]) {
      fileIds[rows] = file;
      rowOfPath[index] = rows++;
    }
    file++;
  }
  return { fileIds: fileIds.subarray(0, rows), rowOfPath };
}

/** Finds the first index from `start` whose path is not less than `path`, by galloping search. */
function seek(sorted: readonly string[], path: string, start: number): number {
  let at = start;
  for (let step = 1; at < sorted.length && (sorted[at] as string) < path; step *= 2) {
    if (!(at + step < sorted.length && (sorted[at + step] as string) < path)) step = 1;
    at += step;
  }
  return at;
}

function dampen(counts: Float64Array): Float64Array {
  for (let row = 0; row < counts.length; row++) counts[row] = Math.log1p(counts[row] as number) / 2;
  return counts;
}
