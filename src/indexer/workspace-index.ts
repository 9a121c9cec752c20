import { existsSync } from "node:fs";
import { join } from "node:path";
import { getOrCreate, required } from "../core/collections.js";
import { findPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import { sha256 } from "../core/sha256.js";
import type { Segment } from "../snapshot/segment.js";
import type { Space, VectorSegment } from "../snapshot/vectors/vector-segment.js";
import type { Store } from "../store/store.js";
import type { FileRecord, FileSet } from "../workspace/file-set.js";
import { codeVersion } from "./code-versions.js";
import { SegmentSet } from "./segment-set.js";
import { searchSegments } from "./segment-writer.js";
import { vectorSegments } from "./vectors/segment-writer.js";
import { SourceList, View } from "./view.js";

const PATHS = "paths";
/** Slightly stale stored paths cost a new process little, so a stream of new files does not rewrite them each time. */
const SAVE_INTERVAL_MS = 30_000;

/** The open parts of one workspace's index, which are kept between requests. */
export class WorkspaceIndex {
  readonly search: SegmentSet<Segment>;
  readonly #vectors = new Map<string, SegmentSet<VectorSegment>>();
  readonly #lists = new WeakMap<readonly FileRecord[], SourceList>();
  /** The working tree's most recent list. Other lists are derived from it. */
  #latest: SourceList | undefined;
  #pathsSavedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly store: Store) {
    this.search = new SegmentSet(store.folder, searchSegments(), store.clock);
  }

  vectors({ embedder, dimensions }: Space): SegmentSet<VectorSegment> {
    return this.#vectorsOf(sha256(`${embedder} ${dimensions}`).slice(0, 12));
  }

  /** The same records give the same list. */
  listOf(records: readonly FileRecord[], languages: readonly string[]): SourceList {
    let list = this.#lists.get(records);
    if (list?.languages.join() !== languages.join()) {
      const stored = this.#latest ? undefined : this.store.folder.open(PATHS, codeVersion("paths"));
      list = new SourceList(records, languages, { earlier: this.#latest, stored });
      this.#lists.set(records, list);
    }
    return list;
  }

  /**
   * Records the working tree's current files. Returns whether a file that still exists is now excluded by the rules.
   */
  follow({ root, records }: Pick<FileSet, "root" | "records">, languages: readonly string[]): boolean {
    const earlier = this.#latest?.table.paths;
    this.#latest = this.listOf(records, languages);
    const { paths } = this.#latest.table;
    return (
      paths !== earlier &&
      paths.removed.some((path) => !findPath(records, path) && existsSync(join(root, path)))
    );
  }

  /** Erases from the segments every document that the working tree lacks, without waiting for a merge. */
  async purge(run: Run): Promise<void> {
    const view = new View(required(this.#latest, "the working tree's files"), true);
    const variants = new Set(this.store.folder.list("vectors-").map((name) => name.split("-")[2] ?? ""));
    await this.search.compact(view, run, true);
    for (const variant of variants) await this.#vectorsOf(variant).compact(view, run, true);
    this.savePaths();
  }

  /** Whether the working tree's paths have fields that the next process would have to compute again. */
  get hasUnsavedPaths(): boolean {
    return (
      (this.#latest?.table.paths.isUnsaved ?? false) &&
      performance.now() - this.#pathsSavedAt > SAVE_INTERVAL_MS
    );
  }

  savePaths(): void {
    const paths = this.#latest?.table.paths;
    this.#pathsSavedAt = performance.now();
    if (paths && (paths.isUnsaved || !this.store.folder.stampOf(PATHS)))
      this.store.folder.write(PATHS, codeVersion("paths"), (writer) => paths.write(writer));
  }

  #vectorsOf(variant: string): SegmentSet<VectorSegment> {
    const { folder, clock } = this.store;
    return getOrCreate(this.#vectors, variant, () => new SegmentSet(folder, vectorSegments(variant), clock));
  }
}
