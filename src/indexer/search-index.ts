import { rolesOf } from "../core/file-role.js";
import type { Skip } from "../core/files.js";
import type { Run } from "../core/run.js";
import type { TermQuery } from "../snapshot/corpus.js";
import { POSTING_WIDTH } from "../store/postings/blocks.js";
import type { Matches } from "../store/postings/scoring.js";
import { type IndexedContent, SEGMENT_POSTINGS } from "../store/postings/segments.js";
import { StorageError } from "../store/storage-error.js";
import type { Store } from "../store/store.js";
import { withWriterLock } from "../store/writer-lock.js";
import type { Retention } from "../store/writes.js";
import type { Analyser } from "./analyser.js";
import { Holdings } from "./holdings.js";
import type { Source } from "./source.js";
import type { View } from "./view.js";

/** How long the index keeps what only a commit, or a request's own rules, needed. */
const REPRIEVE_MS = 24 * 60 * 60 * 1000;

/** Keeps the postings in step with a view. They are stored by content, so all views share them. */
export class SearchIndex {
  readonly #holdings: Holdings;
  /** Whether this request has seen to all the view's files. */
  #isWhole = false;

  constructor(
    private readonly view: View,
    private readonly store: Store,
    private readonly analyser: Analyser,
    private readonly run: Run,
  ) {
    this.#holdings = new Holdings(store.catalog, "searchKey");
  }

  async search(query: TermQuery): Promise<Matches> {
    const { store, view, run } = this;
    const search = (): Matches | undefined =>
      store.search(
        () => ({ slots: this.#holdings.slotsOf(view.sources), roles: rolesOf(view.files) }),
        query,
      );
    await this.update(view.sources, false);
    // Again under the lock, since another process with other files has purged some of ours.
    const found =
      search() ?? (await withWriterLock(store.layout.lock, run, () => this.#add(view.sources).then(search)));
    if (found) return found;
    throw new StorageError("the index was removed while in use", "ENOENT");
  }

  /** `onStart` is called once the analyser knows all that it is to parse. */
  async update(sources: readonly Source[], force: boolean, onStart?: () => void): Promise<void> {
    const { store, view, run } = this;
    if (this.#isWhole && !force) return;
    await store.follow(store.catalog, run);
    if (force || this.#holdings.slotsOf(sources).includes(0) || this.#retention()) {
      await withWriterLock(store.layout.lock, run, async () => {
        if (force)
          await store.write(
            "dropContents",
            sources.map(({ searchKey }) => searchKey),
          );
        await this.#add(sources, force, onStart);
        const retention = this.#retention();
        if (retention) await store.write("retain", retention);
      });
      if (view.leaveUpkeep) view.leaveUpkeep();
      else await this.compact();
    }
    this.#isWhole ||= sources === view.sources;
  }

  /** What a search would have to index first. */
  async lacking(): Promise<Source[]> {
    await this.store.follow(this.store.catalog, this.run);
    return this.#holdings.lacking(this.view.sources);
  }

  /** It changes no answer, and so needs no lock. */
  async compact(): Promise<void> {
    while (await this.store.write("mergeSegments")) await this.run.pause();
  }

  /** The files that a search would have to index first, and the indexed ones that did not parse cleanly. */
  async health(): Promise<{ pending: number; partlyParsed: Skip[] }> {
    const { store, view, run } = this;
    await store.follow(store.catalog, run);
    const health = { pending: 0, partlyParsed: [] as Skip[] };
    this.#holdings.slotsOf(view.sources).forEach((slot, index) => {
      const reason = store.catalog.kept.problems.get(slot);
      if (slot === 0) health.pending++;
      else if (reason) health.partlyParsed.push({ path: (view.sources[index] as Source).path, reason });
    });
    return health;
  }

  /** The caller holds the lock. */
  async #add(sources: readonly Source[], force = false, onStart?: () => void): Promise<void> {
    const { store, run } = this;
    const keptUntil = this.view.isPrimary ? 0 : store.clock.now() + REPRIEVE_MS;
    let batch: IndexedContent[] = [];
    let postings = 0;
    let writing: Promise<void> | undefined;
    const flush = async (): Promise<void> => {
      const contents = batch;
      [batch, postings] = [[], 0];
      if (contents.length > 0) await store.write("addContents", contents, keptUntil, store.clock.now());
    };
    await store.follow(store.catalog, run);
    const missing = this.#holdings.lacking(sources);
    const analysing = this.analyser.postings(missing, { force, givesWay: true }, async (content) => {
      batch.push(content);
      postings += content.postings.length / POSTING_WIDTH;
      // Behind a slow writer, batches would otherwise pile up in memory.
      if (postings >= SEGMENT_POSTINGS) await writing;
      if (postings < SEGMENT_POSTINGS) return;
      writing = flush();
      await writing;
    });
    onStart?.();
    await analysing;
    await flush();
    await store.follow(store.catalog, run);
  }

  /** Undefined if there is nothing to record, or someone else will record it. */
  #retention(): Retention | undefined {
    const { store, view } = this;
    if (view.leaveUpkeep) return undefined;
    const [now, unneeded, reprieves] = [store.clock.now(), this.#holdings.unneeded(view), store.reprieves()];
    const needed = [...reprieves].filter(([key]) => !unneeded.has(key));
    const changes = view.isPrimary
      ? {
          live: needed.map(([key]) => key),
          dead: [...unneeded].filter((key) => (reprieves.get(key) ?? now) <= now),
          reprieved: [],
        }
      : { live: [], dead: [], reprieved: needed.flatMap(([key, until]) => (until <= now ? key : [])) };
    const isNews = Object.values(changes).some((keys) => keys.length > 0);
    return isNews ? { ...changes, keptUntil: now + REPRIEVE_MS, now } : undefined;
  }
}
