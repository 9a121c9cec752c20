import { type BlockFile, blocksInMemory } from "../../core/blocks.js";
import { sha256 } from "../../core/sha256.js";
import { type Adjacency, type History, listAt } from "../../snapshot/history.js";
import type { PathIndex } from "../../snapshot/path-index.js";
import type { Findings } from "../findings.js";
import type { FileSignal } from "../signals.js";
import { deriveScope } from "./scope-writer.js";

const CHURN_SIGNALS = ["churn", "latest-churn", "tested-churn"] as const;
/** Requests alternate between a few filters. */
const MAX_CACHED_SCOPES = 3;

const cached = new WeakMap<History, ScopedLog[]>();

/**
 * The history restricted to the files in scope, with the statistics that do not depend on the query. Commits that
 * changed none of those files are ignored. Each file that has commits gets a row number, so that the work grows with
 * the history and not with the workspace.
 */
export class ScopedLog {
  /** The file id of each row, in ascending order. */
  readonly fileIds: Int32Array;
  /** The row of each of the history's paths, or -1 if the file is gone or out of scope. */
  readonly rowOfPath: Int32Array;
  /** The rows that each commit changed. */
  readonly rows: Adjacency;
  /**
   * The weight of each commit's vote for a file. It falls with the number of source files that the commit changed, and
   * is 0 for a commit that is out of scope.
   */
  readonly shares: Float64Array;
  /** The number of commits of each row. */
  readonly commitCounts: Int32Array;
  /** The signals for how much each row's file has changed recently. */
  readonly churn: readonly [FileSignal, Float64Array][];

  static of(history: History, { table, inScope }: Findings): ScopedLog {
    const logs = cached.get(history)?.filter(({ paths }) => paths === table.paths) ?? [];
    const known = logs.find((log) => Buffer.compare(log.inScope, inScope) === 0);
    if (known) return known;
    const file =
      history.scopeCache?.get(
        () => `${sha256(table.paths.paths.join("\0"))} ${sha256(inScope)}`,
        () => deriveScope(history, table, inScope),
      ) ?? blocksInMemory(deriveScope(history, table, inScope));
    const log = new ScopedLog(history, table.paths, inScope, file);
    cached.set(history, [log, ...logs].slice(0, MAX_CACHED_SCOPES));
    return log;
  }

  private constructor(
    readonly history: History,
    private readonly paths: PathIndex,
    private readonly inScope: Uint8Array,
    file: BlockFile,
  ) {
    this.fileIds = file.int32("file ids");
    this.rowOfPath = file.int32("path rows");
    this.rows = { starts: file.int32("commit starts"), values: file.int32("commit rows") };
    this.shares = file.float64("shares");
    this.commitCounts = file.int32("commit counts");
    this.churn = CHURN_SIGNALS.map((signal) => [signal, file.float64(signal)]);
  }

  isInScope(commit: number): boolean {
    return (this.shares[commit] as number) > 0;
  }

  /** The ids of a commit's files. */
  filesOf(commit: number): Int32Array {
    return listAt(this.rows, commit).map((row) => this.fileIds[row] as number);
  }
}
