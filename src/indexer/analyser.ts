import { asBulkWork } from "../core/bulk-work.js";
import { required, sum } from "../core/collections.js";
import { forEachLimited, type Limits } from "../core/concurrency.js";
import type { Outline } from "../core/outline.js";
import type { Progress, Run } from "../core/run.js";
import type { FileSet } from "../workspace/file-set.js";
import type { Analysis } from "./analyse.js";
import type { AnalysisPool } from "./analysis-pool.js";
import type { ArtifactCache } from "./artifact-cache.js";
import type { IndexedDocument } from "./segment-writer.js";
import { distinct, documentKeyOf, type Source } from "./source.js";

const BYTES_IN_FLIGHT = 4 * 1024 * 1024;
/** Work on more source than this counts as bulk work. It is more than a first answer parses. */
const BULK_BYTES = 2 * 1024 * 1024;

/** Gets outlines and documents for the files of one file set, parsing only what was never seen. */
export class Analyser {
  /** The jobs that `documents` has not finished, by key. Calling one starts it early, so nothing is parsed twice. */
  readonly #due = new Map<string, () => Promise<void>>();

  constructor(
    private readonly files: FileSet,
    private readonly artifacts: ArtifactCache,
    private readonly pool: AnalysisPool,
    private readonly run: Run,
  ) {}

  /** Loads outlines. A pass over many files turns `remember` off, so that it does not flush the memory cache. */
  async outlines(sources: readonly Source[], { remember = true } = {}): Promise<Outline[]> {
    const outlines = new Map<string, Outline>();
    const missing: Source[] = [];
    if (this.#due.size > 0) await this.#startEarly(sources);
    for (const source of distinct(sources)) {
      await this.run.pause();
      const outline = this.artifacts.outline(source.key, remember);
      if (outline) outlines.set(source.key, outline);
      else missing.push(source);
    }
    await this.#forEach(missing, "parsing", async (source) => {
      const { outline } = await this.#analyse(source, undefined, false);
      outlines.set(source.key, this.artifacts.rememberOutline(source.key, required(outline, "an outline")));
    });
    return sources.map(({ key }) => required(outlines.get(key), "an outline"));
  }

  /** Parses the sources that have no cached outline, and keeps none in memory. Returns the size of all sources. */
  async parse(sources: Iterable<Source>): Promise<number> {
    const missing: Source[] = [];
    let bytes = 0;
    for (const source of sources) {
      await this.run.pause();
      bytes += source.record.size;
      if (!this.#due.has(source.key) && !this.artifacts.has(source.key)) missing.push(source);
    }
    await this.#forEach(distinct(missing), "parsing", async (source) => {
      await this.#analyse(source, undefined, false);
    });
    return bytes;
  }

  /** Passes each source's document to `take` as soon as it is ready. `force` parses even cached sources. */
  async documents(
    sources: readonly Source[],
    { force = false },
    take: (document: IndexedDocument) => void,
  ): Promise<void> {
    const analyse = async (source: Source): Promise<void> => {
      const { key } = source;
      const { outline, terms, document } = await this.#analyse(
        source,
        force ? undefined : this.artifacts.getPacked(key),
        true,
      );
      // The outline in memory must be the one that the postings were made from.
      if (force && outline) this.artifacts.rememberOutline(key, outline);
      take({
        key: documentKeyOf(source.record, source.grammar),
        ...required(terms, "the terms"),
        ...document,
      });
      this.#due.delete(key);
    };
    for (const source of sources) {
      let started: Promise<void> | undefined;
      this.#due.set(source.key, () => (started ??= analyse(source)));
    }
    try {
      await this.#forEach(sources, "indexing", async ({ key }) => this.#due.get(key)?.());
    } finally {
      for (const { key } of sources) this.#due.delete(key);
    }
  }

  async #startEarly(sources: readonly Source[]): Promise<void> {
    await forEachLimited(sources, this.#limits, async ({ key }) => this.#due.get(key)?.());
  }

  get #limits(): Limits<Source> {
    return { count: this.pool.capacity, weight: BYTES_IN_FLIGHT, weightOf: ({ record }) => record.size };
  }

  async #forEach(
    sources: readonly Source[],
    stage: Progress["stage"],
    action: (source: Source) => Promise<void>,
  ): Promise<void> {
    // A query that found all its outlines must not wait for the write below.
    if (sources.length === 0) return;
    let done = 0;
    this.pool.expect(sources.map(({ record }) => record.size));
    const work = (): Promise<void> =>
      forEachLimited(sources, this.#limits, async (source) => {
        this.run.signal?.throwIfAborted();
        await action(source);
        this.run.progress(stage, ++done, sources.length);
      });
    try {
      await (sum(sources, ({ record }) => record.size) > BULK_BYTES ? asBulkWork(work) : work());
    } finally {
      // What was parsed before a failure or an abort need not be parsed again.
      await this.artifacts.flush();
    }
  }

  async #analyse(source: Source, outline: Uint8Array | undefined, wantTerms: boolean): Promise<Analysis> {
    const { record, encoding, grammar, key } = source;
    const read = await this.files.read(record);
    // A view is copied, since it would send its whole underlying buffer to the thread.
    const bytes = read.length === read.buffer.byteLength ? read : new Uint8Array(read);
    const analysis = await this.pool.analyse({
      bytes,
      encoding,
      grammar,
      outline,
      wantTerms,
      wantDocument: wantTerms,
    });
    if (analysis.outline) {
      this.run.counts.parsed++;
      this.run.counts.parseTimeMs += analysis.parseTimeMs;
      await this.artifacts.put(key, analysis.outline);
    }
    return analysis;
  }
}
