import type { CorpusFile, FileId } from "../core/files.js";
import { Run } from "../core/run.js";
import type { DocumentMap } from "../snapshot/documents.js";
import { POSTING_WIDTH } from "../snapshot/postings/format.js";
import type { Segment } from "../snapshot/segment.js";
import { Snapshot } from "../snapshot/snapshot.js";
import { StorageError } from "../store/storage-error.js";
import { withWriterLock } from "../store/writer-lock.js";
import type { Analyser } from "./analyser.js";
import { ownCodeFirst } from "./order.js";
import type { Resources } from "./resources.js";
import type { IndexedDocument } from "./segment-writer.js";
import { writeSegment } from "./segment-writer.js";
import type { Source } from "./source.js";
import type { View } from "./view.js";

/** The most postings that are held in memory to be sorted. */
const SEGMENT_POSTINGS = 500_000;
const SOURCES_PER_STEP = 1024;
const MAX_EDITED_FILES = 8;

/** Snapshots are cached by their map, so that their statistics are computed only once. */
const snapshots = new WeakMap<DocumentMap<Segment>, Snapshot>();

/** Gives one request a view's snapshot, and indexes the files that the snapshot lacks. */
export class SearchIndex {
  #snapshot: Snapshot | undefined;

  constructor(
    private readonly view: View,
    private readonly analyser: Analyser,
    private readonly resources: Resources,
  ) {}

  /** The snapshot of what is indexed now, which may be incomplete. A complete one is kept for the whole request. */
  get snapshot(): Snapshot {
    if (this.#snapshot?.documents.missing.length === 0) return this.#snapshot;
    const map = this.resources.index.search.map(this.view);
    this.#snapshot = snapshots.get(map) ?? new Snapshot(this.view.table, map);
    snapshots.set(map, this.#snapshot);
    return this.#snapshot;
  }

  /** Indexes the missing files, and returns the complete snapshot. */
  async complete(): Promise<Snapshot> {
    const { view, resources } = this;
    if (this.snapshot.documents.missing.length === 0) return this.snapshot;
    await this.update({});
    // A merge or a `clear` by another process may have dropped some documents again.
    if (this.snapshot.documents.missing.length > 0) await this.update({});
    if (this.snapshot.documents.missing.length > 0)
      throw new StorageError("the index was removed while in use", "ENOENT");
    if (view.leaveUpkeep) view.leaveUpkeep();
    else resources.afterReply(() => this.compact(new Run()));
    return this.snapshot;
  }

  /**
   * Indexes the `files`, or all files, that are in no segment. `force` parses them all again. `onStart` is called once
   * the analyser knows everything that it has to parse.
   */
  async update({
    files,
    force = false,
    onStart,
  }: {
    files?: readonly CorpusFile[];
    force?: boolean;
    onStart?(): void;
  }): Promise<void> {
    const { view, resources } = this;
    const wanted = (): FileId[] =>
      force ? view.distinct(files) : view.among(this.snapshot.documents.missing, files);
    if (!force && wanted().length === 0) return;
    // The lock only keeps two processes from doing the same work.
    await withWriterLock(resources.store.layout.lock, resources.run, () =>
      this.#add(ownCodeFirst(view.table, wanted()), force, onStart),
    );
    this.#snapshot = undefined;
  }

  compact(run = this.resources.run): Promise<void> {
    return this.resources.index.search.compact(this.view, run);
  }

  async #add(ids: readonly FileId[], force: boolean, onStart: (() => void) | undefined): Promise<void> {
    const sources: Source[] = [];
    for (let at = 0; at < ids.length; at += SOURCES_PER_STEP) {
      if (at > 0) await this.resources.run.pause();
      sources.push(...this.view.sourcesAt(ids.slice(at, at + SOURCES_PER_STEP)));
    }
    let [batch, postings] = [[] as IndexedDocument[], 0];
    const flush = (): void => {
      const documents = batch;
      [batch, postings] = [[], 0];
      if (documents.length > 0)
        this.resources.index.search.add(this.view, (writer) => writeSegment(writer, documents));
    };
    // After an edit the outlines are made first, so that linking can go on while the thread finds the terms.
    if (onStart && !force && sources.length <= MAX_EDITED_FILES) await this.analyser.parse(sources);
    const analysing = this.analyser.documents(sources, { force }, (document) => {
      batch.push(document);
      postings += document.postings.length / POSTING_WIDTH;
      if (postings >= SEGMENT_POSTINGS) flush();
    });
    onStart?.();
    await analysing;
    flush();
  }
}
