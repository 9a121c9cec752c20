import { DEFAULT_EMBEDDER } from "../../config/model-settings.js";
import type { FileRef } from "../../core/corpus.js";
import type { MeaningQuery, Nearness } from "../../core/meaning.js";
import { dot, type Embedder, ModelError } from "../../models/model.js";
import { withFreeLock, withWriterLock } from "../../store/writer-lock.js";
import { redactSecrets } from "../../text/secrets.js";
import { sha256 } from "../../workspace/file-set.js";
import { catchUp, deferRest, describeLack } from "./catch-up.js";
import { clip } from "./chunk-texts.js";
import { type Completion, completeVectors, noteProblem } from "./complete.js";
import { wrongSize } from "./filler.js";
import type { Ground } from "./ground.js";
import { findNearest } from "./nearness.js";
import { loadInTime, TooSlowError } from "./patience.js";
import { takeStock } from "./stock.js";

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
  /** Why the last run left some missing, and the next step. */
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

  status(): VectorStatus {
    const { choice, store } = this.ground;
    const { table, embedded, missing, pending } = takeStock(this.ground);
    const counts = { embedder: choice.name, dimensions: table?.space.dimensions, embedded, missing };
    if (pending.length === 0) return { ...counts, state: "complete" };
    const { problem } = store.vectorNotes(choice.name);
    const state = embedded > 0 ? "partial" : problem ? "failed" : "empty";
    return { ...counts, state, ...(problem && { problem: `${problem.message} ${problem.hint}` }) };
  }

  complete(files: readonly FileRef[], force: boolean): Promise<Completion> {
    const { store, run, view } = this.ground;
    const sources = files.flatMap(({ path }) => view.sources.get(path) ?? []);
    return withWriterLock(store.layout.vectorLock, run, () => completeVectors(this.ground, sources, force));
  }

  /** The same for all files, unless someone else is at it. */
  async completeIfFree(): Promise<void> {
    const { store, view } = this.ground;
    await withFreeLock(store.layout.vectorLock, () =>
      completeVectors(this.ground, [...view.sources.values()], false),
    );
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
      await noteProblem(this.ground, error);
      return undefined;
    }
  }

  async #search(embedder: Embedder, query: MeaningQuery): Promise<Nearness | undefined> {
    const { choice, run } = this.ground;
    // The query comes first, since it is the quickest way to learn that a provider is down.
    const isStocked = embedder.kind === "static" || takeStock(this.ground).embedded > 0;
    const early = isStocked ? await this.#embed(embedder, query) : undefined;
    // With the model at hand, no earlier failure to fetch it holds.
    if (embedder.kind === "static") await noteProblem(this.ground, undefined);
    const stock = await catchUp(this.ground, embedder);
    const { table, embedded, missing } = stock;
    if (missing > 0) {
      this.isPartial = true;
      run.warn(await describeLack(this.ground, stock));
    }
    if (!table || embedded === 0) return undefined;
    const vector = early ?? (await this.#embed(embedder, query));
    if (vector.length !== table.space.dimensions)
      throw wrongSize(choice.name, vector.length, table.space.dimensions);
    this.#remember(embedder, query, vector);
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

  async #embed(embedder: Embedder, query: MeaningQuery): Promise<Float32Array> {
    const { memory, choice, run } = this.ground;
    if (embedder.kind === "static") return embedder.embedQuery(query.gist, run);
    const text = clip(choice.isRemote ? redactSecrets(query.text) : query.text);
    return memory.get<Float32Array>(this.#keyOf(query)) ?? embedder.embedQuery(text, run);
  }

  #remember({ kind }: Embedder, query: MeaningQuery, vector: Float32Array): void {
    if (kind !== "static") this.ground.memory.set(this.#keyOf(query), vector, vector.byteLength);
  }

  #keyOf({ text }: MeaningQuery): string {
    const { choice, settings } = this.ground;
    return `query ${choice.id()} ${sha256(settings.queryPrefix + text)}`;
  }
}
