import { inBatches } from "../core/batches.js";
import { sum } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import type { Run } from "../core/run.js";
import type { Store } from "../store/store.js";
import type { TrigramContent } from "../store/trigrams.js";
import { filterOf, trigramsIn } from "../text/trigram-filter.js";
import type { FileSet } from "../workspace/file-set.js";
import { Holdings } from "./holdings.js";
import type { Source } from "./source.js";
import { sourceText } from "./source-text.js";
import type { View } from "./view.js";

const BATCH_BYTES = 16 * 1024 * 1024;
/** Indexing a file costs several scans of it, so a lookup adds rows only when few are missing. */
const CATCH_UP_BYTES = 512 * 1024;

const DROPS_A_WRITE = 500;

const sizeOf = ({ record }: Source): number => record.size;

/**
 * Rules out files that cannot hold a literal. A content without a row is never ruled out, so any part
 * of the index may be missing. Every view reads it, and only the primary one writes.
 */
export class TrigramIndex {
  readonly #holdings: Holdings;
  #caughtUp: Promise<void> | undefined;

  constructor(
    private readonly view: View,
    private readonly files: FileSet,
    private readonly store: Store,
    private readonly run: Run,
  ) {
    this.#holdings = new Holdings(store.trigramRows, "key");
  }

  async mayContain(literals: readonly string[]): Promise<readonly CorpusFile[]> {
    const { sources, files } = this.view;
    const hashes = trigramsIn(literals);
    await this.catchUp(CATCH_UP_BYTES);
    if (hashes.length === 0) return files;
    const matches = this.store.matchTrigrams(hashes);
    const slots = this.#holdings.slotsOf(sources);
    // Slot 0 stands for no row.
    matches[0] = 1;
    const found: CorpusFile[] = [];
    for (let at = 0; at < slots.length; at++)
      if (matches[slots[at] as number]) found.push(files[at] as CorpusFile);
    return found;
  }

  /** Gives each of these a row, however long that takes, and drops the rows of what has left the view. */
  async update(sources: readonly Source[], force: boolean): Promise<void> {
    if (!this.view.isPrimary) return;
    await this.#purge(force ? sources.map(({ key }) => key) : []);
    await this.#add(this.#holdings.lacking(sources));
  }

  /** The same for the whole view, once in a request, but it adds nothing if more than `maxBytes` are missing. */
  catchUp(maxBytes: number): Promise<void> {
    this.#caughtUp ??= this.#catchUp(maxBytes);
    return this.#caughtUp;
  }

  async #catchUp(maxBytes: number): Promise<void> {
    const { view, store, run } = this;
    if (!view.isPrimary || view.leaveUpkeep) return store.follow(store.trigramRows, run);
    await this.#purge([]);
    const missing = this.#holdings.lacking(view.sources);
    if (sum(missing, sizeOf) <= maxBytes) await this.#add(missing);
  }

  /** Drops the rows that are not needed, and these. */
  async #purge(keys: readonly string[]): Promise<void> {
    const { view, store, run } = this;
    await store.follow(store.trigramRows, run);
    const dropped = [...this.#holdings.unneeded(view), ...keys];
    // As after an upgrade. Dropping so many one by one takes longer than making all the rest again.
    if (dropped.length > Math.max(DROPS_A_WRITE, store.trigramRows.slots.byKey.size / 2))
      await store.write("clearTrigrams");
    else
      for (const some of inBatches(dropped, DROPS_A_WRITE, () => 1)) await store.write("dropTrigrams", some);
    await store.follow(store.trigramRows, run);
  }

  async #add(sources: readonly Source[]): Promise<void> {
    for (const batch of inBatches(sources, BATCH_BYTES, sizeOf)) {
      const contents: TrigramContent[] = [];
      for (const { key, record, encoding, grammar } of batch) {
        await this.run.pause();
        const { text } = sourceText(await this.files.read(record), encoding, grammar);
        contents.push({ key, filter: filterOf(text) });
      }
      await this.store.write("addTrigrams", contents);
    }
  }
}
