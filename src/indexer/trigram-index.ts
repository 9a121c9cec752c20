import { inBatches } from "../core/batches.js";
import { sum } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import type { Run } from "../core/run.js";
import type { Store } from "../store/store.js";
import { type TrigramContent, type TrigramRows, trigramQuery } from "../store/trigrams.js";
import type { FileSet } from "../workspace/file-set.js";
import type { View } from "./search-index.js";
import { distinct, type Source } from "./source.js";
import { sourceText } from "./source-text.js";

const BATCH_BYTES = 4 * 1024 * 1024;
/** Indexing a file costs several scans of it, so a lookup adds rows only when few are missing. */
const CATCH_UP_BYTES = 512 * 1024;

const sizeOf = ({ record }: Source): number => record.size;

/**
 * Rules out files that cannot hold a literal. A content without a row is never ruled out, so any part
 * of the index may be missing. Every view reads it, and only the primary one writes.
 */
export class TrigramIndex {
  #rows: Promise<TrigramRows> | undefined;

  constructor(
    private readonly view: View,
    private readonly files: FileSet,
    private readonly store: Store,
    private readonly run: Run,
  ) {}

  async mayContain(literals: readonly string[]): Promise<CorpusFile[]> {
    const query = trigramQuery(literals);
    this.#rows ??= this.#catchUp();
    const known = await this.#rows;
    if (query === undefined) return Array.from(this.view.sources.values(), ({ file }) => file);
    const { rows, matching } = this.store.matchTrigrams(known, query);
    this.#rows = Promise.resolve(rows);
    const files: CorpusFile[] = [];
    for (const { file, key } of this.view.sources.values()) {
      const id = rows.ids.get(key);
      if (id === undefined || matching.has(id)) files.push(file);
    }
    return files;
  }

  /** Gives each of these a row, however long that takes, and drops the rows of what has left the view. */
  async update(sources: readonly Source[], force: boolean): Promise<void> {
    if (!this.view.isPrimary) return;
    const rows = this.store.trigramRows();
    const added = distinct(sources.filter(({ key }) => force || !rows.ids.has(key)));
    this.#rows = Promise.resolve(await this.#write(rows, added));
  }

  /** The same for the whole view, but it adds nothing if much is missing. */
  async #catchUp(): Promise<TrigramRows> {
    const rows = this.store.trigramRows();
    if (!this.view.isPrimary) return rows;
    const missing = distinct([...this.view.sources.values()].filter(({ key }) => !rows.ids.has(key)));
    return this.#write(rows, sum(missing, sizeOf) <= CATCH_UP_BYTES ? missing : []);
  }

  /** Gives the rows as they are afterwards. */
  async #write(rows: TrigramRows, added: readonly Source[]): Promise<TrigramRows> {
    const dropped = new Set(rows.ids.keys());
    for (const { key } of this.view.sources.values()) dropped.delete(key);
    for (const { key } of added) if (rows.ids.has(key)) dropped.add(key);
    if (added.length + dropped.size === 0) return rows;
    if (dropped.size > 0) await this.store.write("dropTrigrams", [...dropped]);
    for (const batch of inBatches(added, BATCH_BYTES, sizeOf)) {
      const contents: TrigramContent[] = [];
      for (const { key, record, encoding, grammar } of batch) {
        await this.run.pause();
        contents.push({ key, text: sourceText(await this.files.read(record), encoding, grammar).text });
      }
      await this.store.write("addTrigrams", contents);
    }
    return this.store.trigramRows();
  }
}
