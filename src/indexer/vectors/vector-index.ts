import { DEFAULT_EMBEDDER } from "../../config/names.js";
import type { FileRef } from "../../core/files.js";
import { sha256 } from "../../core/sha256.js";
import { dot, type Embedder, ModelError } from "../../models/model.js";
import type { MeaningQuery, Nearness } from "../../snapshot/meaning.js";
import { withFreeLock, withWriterLock } from "../../store/writer-lock.js";
import { sourcesFor } from "../view.js";
import { catchUp, deferRest, describeLack } from "./catch-up.js";
import { textOfQuery } from "./chunk-texts.js";
import { type Completion, completeVectors, noteProblem } from "./complete.js";
import { wrongSize } from "./filler.js";
import type { Ground } from "./ground.js";
import { findNearest } from "./nearness.js";
import { loadInTime, TooSlowError } from "./patience.js";
import { type Stock, takeStock } from "./stock.js";

export interface VectorStatus {
  /** As the settings name it, or `off`. */
  embedder: string;
  /** `failed` is `empty` with a problem. */
  state: "off" | "empty" | "failed" | "partial" | "complete";
  dimensions?: number;
  /** Chunks with a stored vector. Identical files count once. */
  embedded: number;
  /** Chunks without one, apart from those of files that are not indexed yet. */
  missing: number;
  /** What last went wrong, and the next step. */
  problem?: string;
}

export const NO_VECTORS: VectorStatus = { embedder: "off", state: "off", embedded: 0, missing: 0 };

/** One request's use of the vectors of a view. All its files must be in the search index first. */
export class VectorIndex {
  /** Whether a search went without some of the vectors. */
  isPartial = false;
  /** That of the last search. */
  queryVector: Float32Array | undefined;

  constructor(private readonly ground: Ground) {}

  async status(): Promise<VectorStatus> {
    const { choice, store } = this.ground;
    const { table, embedded, missing, pending } = await takeStock(this.ground);
    const counts = { embedder: choice.name, dimensions: table?.space.dimensions, embedded, missing };
    const { problem } = store.vectorNotes(choice.name);
    const lacking = embedded > 0 ? "partial" : problem ? "failed" : "empty";
    const state = pending.length === 0 ? "complete" : lacking;
    return { ...counts, state, ...(problem && { problem: `${problem.message} ${problem.hint}` }) };
  }

  complete(files: readonly FileRef[], force: boolean): Promise<Completion> {
    const { store, run, view } = this.ground;
    const sources = sourcesFor(view, files);
    return withWriterLock(store.layout.vectorLock, run, () => completeVectors(this.ground, sources, force));
  }

  /** The same for all files, unless someone else is at it. */
  async completeIfFree(): Promise<void> {
    const { store, view } = this.ground;
    await withFreeLock(store.layout.vectorLock, () => completeVectors(this.ground, view.sources, false));
  }

  /** Has a local model's missing vectors made in the background. A remote one's wait for a search to need them. */
  async keepUp(): Promise<void> {
    if (!this.ground.choice.isRemote && (await takeStock(this.ground)).untried.length > 0)
      await deferRest(this.ground);
  }

  /** Undefined when there is nothing to go by. A model's failure is a warning. */
  async nearest(query: MeaningQuery): Promise<Nearness | undefined> {
    const { choice, store, run } = this.ground;
    const earlier = store.vectorNotes(choice.name).problem;
    try {
      const isDoubted = earlier !== undefined && choice.name === DEFAULT_EMBEDDER;
      return await this.#search(await loadInTime({ name: choice.name, run, isDoubted }, choice.load), query);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.isPartial = true;
      const isDeferred = error instanceof TooSlowError && (await deferRest(this.ground));
      // Whoever works offline, and never asked for a model, need not hear of it with every search.
      if (earlier && choice.name === DEFAULT_EMBEDDER) return undefined;
      const next = isDeferred ? "The download goes on in the background." : error.hint;
      run.warn(`Searching by words alone, without vectors. ${error.message} ${next}`);
      await noteProblem(this.ground, error, true);
      return undefined;
    }
  }

  async #search(embedder: Embedder, query: MeaningQuery): Promise<Nearness | undefined> {
    const { run } = this.ground;
    const before = await takeStock(this.ground);
    // The query comes first, since it is the quickest way to learn that a provider is down.
    const isUseful = embedder.kind === "static" || before.embedded > 0;
    const early = isUseful ? await this.#embed(embedder, query, before) : undefined;
    const stock = await catchUp(this.ground, embedder, before);
    const { table, embedded, missing } = stock;
    if (missing > 0) {
      this.isPartial = true;
      run.warn(await describeLack(this.ground, stock));
    }
    if (!table || embedded === 0) return undefined;
    const vector =
      early?.length === table.space.dimensions ? early : await this.#embed(embedder, query, stock);
    this.queryVector = vector;
    if (dot(vector, vector) === 0) return undefined;
    const cosineOf = async (text: string): Promise<number> =>
      dot(await embedder.embedQuery(text, run), vector);
    return {
      ...(await findNearest(this.ground, table, vector, query)),
      coverage: embedded / (embedded + missing),
      ...(embedder.kind === "static" && { cosineOf }),
    };
  }

  async #embed(embedder: Embedder, query: MeaningQuery, { table }: Stock): Promise<Float32Array> {
    const { memory, choice, settings, store, run } = this.ground;
    const asked = textOfQuery(embedder, choice, query);
    const dimensions = table?.space.dimensions;
    const key = `query ${choice.id()} ${dimensions} ${sha256(settings.queryPrefix + asked)}`;
    const vector = memory.get<Float32Array>(key) ?? (await embedder.embedQuery(asked, run));
    if (dimensions && vector.length !== dimensions) throw wrongSize(choice.name, vector.length, dimensions);
    if (store.vectorNotes(choice.name).problem?.isOfSearch) await noteProblem(this.ground, undefined);
    return memory.set(key, vector, vector.byteLength);
  }
}
