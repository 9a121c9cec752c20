import { required } from "../../core/collections.js";
import { both } from "../../core/concurrency.js";
import type { CorpusFile } from "../../core/files.js";
import { unindexed } from "../../core/notice.js";
import { sha256 } from "../../core/sha256.js";
import { dot, type Embedder, ModelError } from "../../models/model.js";
import type { MeaningQuery, NearFile, Nearness } from "../../snapshot/meaning.js";
import { cosineWith } from "../../snapshot/meaning.js";
import { EFFORTS, NearestSearch, nearestOf } from "../../snapshot/vectors/nearest.js";
import { withFreeLock, withWriterLock } from "../../store/writer-lock.js";
import { catchUp, deferRest, describeCost, describeMissing } from "./catch-up.js";
import { textOfQuery } from "./chunk-texts.js";
import { type Completion, completeVectors, type IndexRun, noteProblem } from "./complete.js";
import type { VectorContext } from "./context.js";
import { type Coverage, measureCoverage } from "./coverage.js";
import { loadInTime, TooSlowError } from "./deadlines.js";
import { compactVectors } from "./filler.js";
import { ChangedModelError, checkModel } from "./model-check.js";
import { sendableFiles } from "./sendable.js";

export interface VectorStatus {
  /** The embedder's name in the settings, or `off`. */
  embedder: string;
  /** `failed` means that there are no vectors and a problem, or that another model made the stored vectors. */
  state: "off" | "empty" | "failed" | "partial" | "complete";
  dimensions?: number;
  /** Chunks with a stored vector. Identical files count once. */
  embedded: number;
  /** Chunks without a vector, not counting files that are not indexed yet. */
  missing: number;
  /** What last went wrong, and the next step. */
  problem?: string;
}

export const NO_VECTORS: VectorStatus = { embedder: "off", state: "off", embedded: 0, missing: 0 };

/** Searches and completes a view's vectors for one request. The view's files must be in the search index first. */
export class VectorIndex {
  /** Whether a search ran with some vectors missing. */
  isPartial = false;
  /** The query vector of the last search. */
  queryVector: Float32Array | undefined;

  constructor(private readonly context: VectorContext) {}

  status(): VectorStatus {
    const { choice, store } = this.context;
    const { stored, embedded, missing, pending } = measureCoverage(this.context);
    const counts = { embedder: choice.name, dimensions: stored?.space.dimensions, embedded, missing };
    const { problem } = store.notes.vectors(choice.name);
    const lacking = embedded > 0 ? "partial" : problem ? "failed" : "empty";
    const state = problem?.isModelChanged ? "failed" : pending.length === 0 ? "complete" : lacking;
    return { ...counts, state, ...(problem && { problem: `${problem.message} ${problem.hint}` }) };
  }

  complete(files: readonly CorpusFile[], asked: IndexRun): Promise<Completion> {
    const { store, run } = this.context;
    return withWriterLock(store.layout.vectorLock, run, () => completeVectors(this.context, files, asked));
  }

  /** Completes the vectors of all files that may be sent, unless another process holds the lock. */
  async completeIfFree(): Promise<void> {
    const [{ store, choice }, files] = [this.context, sendableFiles(this.context)];
    // A run with nothing to send would not test the model, so it must not clear a recorded problem.
    if (choice.isRemote && measureCoverage(this.context, files).pending.length === 0) return;
    await withFreeLock(store.layout.vectorLock, () => completeVectors(this.context, files));
  }

  /** Starts embedding a local model's missing vectors in the background. A remote model waits for a search. */
  async keepUp(): Promise<void> {
    await compactVectors(this.context);
    if (!this.context.choice.isRemote && measureCoverage(this.context).untried.length > 0)
      await deferRest(this.context);
  }

  /** Finds the nearest files, or returns undefined if there are no vectors. A model's failure is only a warning. */
  async nearest(query: MeaningQuery): Promise<Nearness | undefined> {
    const { choice, run } = this.context;
    if (!this.#maySendQuery()) return undefined;
    try {
      return await this.#search(await loadInTime(choice.name, run, choice.load), query);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.isPartial = true;
      const isDeferred = error instanceof TooSlowError && (await deferRest(this.context));
      const next = isDeferred ? "The download goes on in the background." : error.hint;
      run.warn(
        unindexed("vectors_missing", `Searching by words alone, without vectors. ${error.message} ${next}`),
      );
      noteProblem(this.context, error, true);
      return undefined;
    }
  }

  /** Whether the user allows the query to be sent to the embedder. It warns if not. */
  #maySendQuery(): boolean {
    const { choice, consent, run } = this.context;
    if (!choice.destination) return true;
    const allowed = consent.allowed(choice.destination);
    const refusal = consent.refusal(choice.destination, allowed);
    if (!refusal) return true;
    this.isPartial = true;
    const coverage = measureCoverage(this.context);
    const next =
      !allowed && coverage.pending.length > 0 ? describeCost(this.context, coverage) : refusal.hint;
    run.warn(
      unindexed("vectors_missing", `Searching by words alone, without vectors. ${refusal.message} ${next}`),
    );
    return false;
  }

  async #search(embedder: Embedder, query: MeaningQuery): Promise<Nearness | undefined> {
    const before = measureCoverage(this.context);
    // The query comes first, since it is the quickest way to learn that a provider is down.
    const isUseful = embedder.kind === "static" || before.embedded > 0;
    const early = isUseful ? await this.#embed(embedder, query, before) : undefined;
    const coverage = await catchUp(this.context, embedder, before);
    const { stored, embedded, missing } = coverage;
    if (missing > 0) {
      this.isPartial = true;
      this.context.run.warn(unindexed("vectors_missing", await describeMissing(this.context, coverage)));
    }
    if (!stored || embedded === 0) return undefined;
    const vector =
      early?.length === stored.space.dimensions ? early : await this.#embed(embedder, query, coverage);
    this.queryVector = vector;
    if (dot(vector, vector) === 0) return undefined;
    const effort = embedder.kind === "static" ? EFFORTS.quick : EFFORTS.thorough;
    const search = new NearestSearch(this.context.view.table, stored.documents, vector, effort);
    return {
      ...(await this.#findNearest(search, query)),
      coverage: embedded / (embedded + missing),
      ...cosineWith(embedder, vector),
    };
  }

  async #findNearest(
    search: NearestSearch,
    { scope, limit, acceptsChunk }: MeaningQuery,
  ): Promise<Omit<Nearness, "coverage">> {
    const { view, analyser } = this.context;
    const found: NearFile[] = [];
    for (const round of search.rounds(scope, limit)) {
      const outlines = acceptsChunk && (await analyser.outlines(view.sourcesAt(round), { remember: false }));
      for (const [at, file] of round.entries()) {
        const chunks = outlines?.[at]?.chunks ?? [];
        const near = search.measure(
          file,
          acceptsChunk &&
            ((chunk): boolean => !chunks[chunk] || acceptsChunk(view.table.at(file).path, chunks[chunk])),
        );
        if (near) found.push(near);
      }
      if (found.length >= limit) break;
    }
    return {
      files: nearestOf(found, limit),
      chunksOf: ({ path }) => search.cosinesOf(required(view.table.idOf(path), path)),
    };
  }

  async #embed(embedder: Embedder, query: MeaningQuery, { stored }: Coverage): Promise<Float32Array> {
    const { memory, choice, settings, store, run } = this.context;
    const asked = textOfQuery(embedder, choice, query);
    const dimensions = stored?.space.dimensions;
    const key = `query ${stored?.space.embedder ?? choice.id()} ${dimensions} ${sha256(settings.queryPrefix + asked)}`;
    const { problem } = store.notes.vectors(choice.name);
    // After a problem the cache is bypassed, since only a real call shows that the model works again.
    const isRetry = problem?.isOfSearch || problem?.isModelChanged;
    const known = isRetry ? undefined : memory.get<Float32Array>(key);
    if (known) return known;
    const [vector] = await both(embedder.embedQuery(asked, run), checkModel(this.context, embedder, true));
    if (dimensions && vector.length !== dimensions)
      throw new ChangedModelError(choice.name, vector.length, dimensions);
    if (isRetry) noteProblem(this.context, undefined);
    return memory.set(key, vector, vector.byteLength);
  }
}
