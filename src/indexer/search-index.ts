import type { TermQuery } from "../core/corpus.js";
import { roleOf } from "../core/file-role.js";
import type { Run } from "../core/run.js";
import { POSTING_WIDTH } from "../store/postings/blocks.js";
import type { ContentMatches } from "../store/postings/scoring.js";
import { type IndexedContent, SEGMENT_POSTINGS } from "../store/postings/segments.js";
import { StorageError } from "../store/storage-error.js";
import type { Store } from "../store/store.js";
import { withWriterLock } from "../store/writer-lock.js";
import type { Retention } from "../store/writes.js";
import type { Analyser } from "./analyser.js";
import { distinct, type Source } from "./source.js";

/** How long the index keeps what only a commit, or a request's own rules, needed. */
const REPRIEVE_MS = 24 * 60 * 60 * 1000;

/** The files that a search is over. */
export interface View {
  sources: ReadonlyMap<string, Source>;
  /** The working tree under its usual rules. What it lacks is purged, unless another view needed it lately. */
  isPrimary: boolean;
}

/** Keeps the postings in step with a view. They are stored by content, so all views share them. */
export class SearchIndex {
  readonly #keys = new Map<string, boolean>();

  constructor(
    private readonly view: View,
    private readonly store: Store,
    private readonly analyser: Analyser,
    private readonly run: Run,
  ) {
    for (const { searchKey, file } of view.sources.values())
      this.#keys.set(searchKey, this.#keys.get(searchKey) || roleOf(file.path) === "source");
  }

  async search(query: TermQuery): Promise<ContentMatches> {
    const sources = [...this.view.sources.values()];
    const scores = this.#isCurrent(sources) ? this.store.search(this.#keys, query) : undefined;
    if (scores) return scores;
    // Searching under the lock, since another process with other files could purge ours.
    return withWriterLock(this.store.layout.lock, this.run, async () => {
      await this.#update(sources, false);
      const found = this.store.search(this.#keys, query);
      if (found) return found;
      throw new StorageError("the index was removed while in use", "ENOENT");
    });
  }

  async update(sources: readonly Source[], force: boolean): Promise<void> {
    if (!force && this.#isCurrent(sources)) return;
    await withWriterLock(this.store.layout.lock, this.run, () => this.#update(sources, force));
  }

  #isCurrent(sources: readonly Source[]): boolean {
    const stored = this.store.contents();
    if (sources.some(({ searchKey }) => !stored.has(searchKey))) return false;
    const { live, dead, reprieved } = this.#retention(stored);
    return live.length + dead.length + reprieved.length === 0;
  }

  async #update(sources: readonly Source[], force: boolean): Promise<void> {
    if (force)
      await this.store.write(
        "dropContents",
        sources.map(({ searchKey }) => searchKey),
      );
    const stored = this.store.contents();
    const keptUntil = this.view.isPrimary ? 0 : this.store.clock.now() + REPRIEVE_MS;
    let batch: IndexedContent[] = [];
    let postings = 0;
    const flush = async (): Promise<void> => {
      const contents = batch;
      [batch, postings] = [[], 0];
      if (contents.length > 0) await this.store.write("addContents", contents, keptUntil);
    };
    const missing = distinct(sources.filter(({ searchKey }) => !stored.has(searchKey)));
    await this.analyser.postings(missing, force, async (content) => {
      batch.push(content);
      postings += content.postings.length / POSTING_WIDTH;
      if (postings >= SEGMENT_POSTINGS) await flush();
    });
    await flush();
    await this.store.write("retain", this.#retention(this.store.contents()));
  }

  #retention(stored: ReturnType<Store["contents"]>): Retention {
    const now = this.store.clock.now();
    const changes = { live: [] as string[], dead: [] as string[], reprieved: [] as string[] };
    for (const [key, { live, keptUntil }] of stored) {
      const isNeeded = this.#keys.has(key);
      const hasLapsed = !live && keptUntil <= now;
      if (!this.view.isPrimary) {
        if (isNeeded && hasLapsed) changes.reprieved.push(key);
      } else if (isNeeded && !live) changes.live.push(key);
      else if (!isNeeded && (live || hasLapsed)) changes.dead.push(key);
    }
    return { ...changes, keptUntil: now + REPRIEVE_MS, now };
  }
}
