import { FILE_ROLES } from "../../core/file-role.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { type Adjacency, type History, listAt } from "../../snapshot/history.js";
import type { PathIndex } from "../../snapshot/path-index.js";
import type { Findings } from "../findings.js";
import type { FileSignal } from "../signals.js";

export const SOURCE_ROLE = FILE_ROLES.indexOf("source");
const TEST_ROLE = FILE_ROLES.indexOf("test");
/** Requests alternate between a few filters. */
const MAX_CACHED_SCOPES = 3;

const cached = new WeakMap<History, ScopedLog[]>();

/**
 * A history as seen through the files in scope, with all that does not depend on the query. A commit that changed
 * none of those files is not seen at all. The files that have commits are numbered as rows, so that the work grows
 * with the history and not with the workspace.
 */
export class ScopedLog {
  /** By row, the file's id. They are in order. */
  readonly fileIds: Int32Array;
  /** By the history's path, its row, or -1 if the file is gone or out of scope. */
  readonly rowOfPath: Int32Array;
  /** By commit, the rows of its files. */
  readonly rows: Adjacency;
  /** By commit, the share of its vote that each file gets: less, the more source files it changed. 0 if it is unseen. */
  readonly shares: Float64Array;
  /** By row, the number of its commits. */
  readonly commitCounts: Int32Array;
  /** Signals by row, of how much each file has changed lately. */
  readonly churn: readonly [FileSignal, Float64Array][];

  static of(history: History, { table, inScope }: Findings): ScopedLog {
    const logs = cached.get(history)?.filter(({ paths }) => paths === table.paths) ?? [];
    const known = logs.find((log) => Buffer.compare(log.inScope, inScope) === 0);
    if (known) return known;
    const log = new ScopedLog(history, table.paths, inScope, table);
    cached.set(history, [log, ...logs].slice(0, MAX_CACHED_SCOPES));
    return log;
  }

  private constructor(
    readonly history: History,
    private readonly paths: PathIndex,
    private readonly inScope: Uint8Array,
    { roles }: FileTable,
  ) {
    const { length, pathsByCommit } = history;
    ({ fileIds: this.fileIds, rowOfPath: this.rowOfPath } = matchPaths(history, paths.paths, inScope));
    this.rows = {
      starts: new Int32Array(length + 1),
      values: new Int32Array(pathsByCommit.values.length),
    };
    this.shares = new Float64Array(length);
    this.commitCounts = new Int32Array(this.fileIds.length);
    const churn = new Float64Array(this.fileIds.length);
    const latest = new Float64Array(this.fileIds.length);
    const tested = new Float64Array(this.fileIds.length);
    this.#fill(pathsByCommit, roles, churn, latest, tested);
    this.churn = [
      ["churn", dampen(churn)],
      ["latest-churn", dampen(latest)],
      ["tested-churn", dampen(tested)],
    ];
  }

  isSeen(commit: number): boolean {
    return (this.shares[commit] as number) > 0;
  }

  /** The ids of a commit's files. */
  filesOf(commit: number): Int32Array {
    return listAt(this.rows, commit).map((row) => this.fileIds[row] as number);
  }

  /** One pass does it all, since a new process pays for each loop before it is compiled. */
  #fill(
    { starts: pathStarts, values: paths }: Adjacency,
    roles: Int32Array,
    churn: Float64Array,
    latest: Float64Array,
    tested: Float64Array,
  ): void {
    const { fileIds, rowOfPath, shares, commitCounts } = this;
    const { starts, values: rows } = this.rows;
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
        if (role === SOURCE_ROLE) sources++;
        else if (role === TEST_ROLE) hasTest = true;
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
        // A commit that changes a test changes behaviour, as a task does.
        if (hasTest) (tested[row] as number) += share * testedWeight;
      }
      churnWeight *= churnDecay;
      latestWeight *= latestDecay;
      testedWeight *= testedDecay;
    }
  }
}

/** The factor by which a commit counts less than the next newer one, if it counts half after `halfLife` commits. */
export function decayOf(halfLife: number): number {
  return 0.5 ** (1 / halfLife);
}

/** Both lists of paths are sorted. */
function matchPaths(
  { paths }: History,
  present: readonly string[],
  inScope: Uint8Array,
): Pick<ScopedLog, "fileIds" | "rowOfPath"> {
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

/** The first index from `start` whose path is not before this one. Its steps double while they fall short. */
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
