import { required, sum } from "../../core/collections.js";
import type { Embedded, Embedder } from "../../models/model.js";
import { encodeVector, widthOf } from "../../snapshot/vectors/codec.js";
import type { Space } from "../../snapshot/vectors/vector-segment.js";
import { textKey } from "../../store/text-vectors.js";
import { printablePath } from "../../text/wording.js";
import type { Source } from "../source.js";
import { documentKeyOf } from "../source.js";
import { type ChunkTexts, chunkTexts } from "./chunk-texts.js";
import type { VectorContext } from "./context.js";
import { databaseOf, knownSpace } from "./coverage.js";
import { ChangedModelError, checkModel } from "./model-check.js";
import type { DocumentVectors } from "./segment-writer.js";
import { writeVectorSegment } from "./segment-writer.js";

const SEGMENT_BYTES = 8 * 1024 * 1024;
/**
 * A static model embeds a text about as fast as the cache can store its vector. So a run over more source than this
 * bypasses the cache.
 */
const MAX_KEPT_STATIC_BYTES = 4 * 1024 * 1024;

/** Thrown when the model's dimensions differ from the recorded ones, which invalidates what was stored or counted. */
export class ResizedError extends Error {}

/** Fills in the vectors of files, from the cache of embedded texts where possible and otherwise from the model. */
export class Filler {
  /** How many texts the model has embedded. */
  embedded = 0;
  /** Why the model refused some texts, by path. */
  readonly refusals = new Map<string, string>();
  #space: Space | undefined;
  #mayResize: boolean;
  #keepsByText = true;
  #unwritten: DocumentVectors[] = [];

  /**
   * `force` accepts new dimensions even from a local model whose dimensions were settled. `isLong` marks a run that no
   * search waits for.
   */
  constructor(
    private readonly context: VectorContext,
    private readonly embedder: Embedder,
    private readonly options: { force?: boolean; isLong?: boolean } = {},
  ) {
    const known = knownSpace(context);
    this.#space = known && { embedder: known.embedder, dimensions: known.dimensions };
    this.#mayResize = !context.choice.isRemote && (options.force || !known?.isSettled);
  }

  /** Yields the distinct texts that are not cached and so would go to the model, a batch at a time. */
  async *unknown(sources: readonly Source[]): AsyncGenerator<string[]> {
    const seen = new Set<string>();
    const isNew = (text: string): boolean =>
      seen.size < seen.add(textKey({ embedder: "", dimensions: 0 }, text).toString("latin1")).size;
    for await (const batch of chunkTexts(this.context, sources))
      yield this.#lookUp(batch).wanted.filter(isNew);
  }

  /** Without `ask`, only cached vectors are used. Whatever was embedded before a failure is stored. */
  async fill(
    sources: readonly Source[],
    ask: boolean,
    onEmbedded?: (texts: string[]) => void,
  ): Promise<void> {
    try {
      await this.#fill(sources, ask, onEmbedded);
    } finally {
      this.#flush();
    }
  }

  async #fill(
    sources: readonly Source[],
    ask: boolean,
    onEmbedded: ((texts: string[]) => void) | undefined,
  ): Promise<void> {
    const { run, choice } = this.context;
    const isBulk = sum(sources, ({ record }) => record.size) > MAX_KEPT_STATIC_BYTES;
    this.#keepsByText = !(ask && isBulk && this.embedder.kind === "static");
    let done = 0;
    for await (const batch of chunkTexts(this.context, sources)) {
      const { found, wanted } = this.#lookUp(batch);
      const take = async (results: Embedded[]): Promise<void> => {
        await this.#take(results, wanted, found, batch);
        onEmbedded?.(results.map(({ index }) => wanted[index] ?? ""));
        if (this.embedder.kind === "neural")
          run.progress(
            "embedding",
            done + Math.floor((batch.length * found.size) / sum(batch, ({ texts }) => texts.length)),
            sources.length,
          );
      };
      const isAsking = ask && wanted.length > 0;
      if (isAsking) await checkModel(this.context, this.embedder, !this.options.isLong);
      try {
        if (isAsking) await this.embedder.embedAll(wanted, run, take);
      } finally {
        const space = this.#space;
        if (space) for (const each of batch) this.#unwritten.push(rowOf(each, found, space));
      }
      // A slow model's vectors are written after each batch, so that they are searchable at once.
      if (
        this.embedder.kind !== "static" ||
        sum(this.#unwritten, ({ data }) => data.length) >= SEGMENT_BYTES
      ) {
        this.#flush();
        if (this.options.isLong && this.embedder.kind !== "static") await compactVectors(this.context);
      }
      done += batch.length;
      if (!choice.isRemote) run.progress("embedding", done, sources.length);
    }
  }

  #flush(): void {
    const [space, documents, { index, view }] = [this.#space, this.#unwritten.splice(0), this.context];
    if (space && documents.length > 0)
      index.vectors(space).add(view, (writer) => writeVectorSegment(writer, space.dimensions, documents));
  }

  /** Checks a vector's dimensions against the stored vectors, and throws if they differ. */
  async check({ length }: Float32Array): Promise<void> {
    const { store, choice } = this.context;
    const [earlier, mayResize] = [this.#space, this.#mayResize];
    this.#mayResize = false;
    if (earlier?.dimensions === length) return;
    if (earlier && !mayResize) throw new ChangedModelError(choice.name, length, earlier.dimensions);
    this.#flush();
    this.#space = { embedder: required(choice.id(), "the model's id"), dimensions: length };
    await store.saveVectorSize(databaseOf(this.context), this.#space.embedder, {
      dimensions: length,
      isSettled: false,
    });
    if (earlier) throw new ResizedError();
  }

  async #take(
    results: readonly Embedded[],
    wanted: readonly string[],
    found: Map<string, Uint8Array>,
    batch: readonly ChunkTexts[],
  ): Promise<void> {
    const made: { text: string; data: Uint8Array }[] = [];
    for (const result of results) {
      const text = required(wanted[result.index], "a text");
      if ("refusal" in result) {
        const path = batch.find(({ texts }) => texts.includes(text))?.source.file.path ?? "";
        this.refusals.set(printablePath(path), result.refusal);
        continue;
      }
      try {
        await this.check(result.vector);
      } catch (error) {
        // The vectors found so far have the old dimensions.
        if (error instanceof ResizedError) found.clear();
        throw error;
      }
      made.push({ text, data: encodeVector(result.vector) });
    }
    const space = this.#space;
    if (!space) return;
    if (this.#keepsByText) {
      const kept = made.map(({ text, data }) => ({ key: new Uint8Array(textKey(space, text)), data }));
      await this.context.store.keepVectors(databaseOf(this.context), kept);
    }
    for (const { text, data } of made) found.set(text, data);
    this.embedded += made.length;
    this.context.artifacts.grew = true;
  }

  #lookUp(batch: readonly ChunkTexts[]): { found: Map<string, Uint8Array>; wanted: string[] } {
    const [found, wanted] = [new Map<string, Uint8Array>(), [] as string[]];
    for (const text of new Set(batch.flatMap(({ texts }) => texts))) {
      if (text === "") continue;
      const space = this.#keepsByText ? this.#space : undefined;
      const data = space && this.context.store.keptVector(databaseOf(this.context), textKey(space, text));
      if (data) found.set(text, data);
      else wanted.push(text);
    }
    return { found, wanted };
  }
}

function rowOf(
  { source, texts }: ChunkTexts,
  found: ReadonlyMap<string, Uint8Array>,
  space: Space,
): DocumentVectors {
  const width = widthOf(space.dimensions);
  const row = {
    key: documentKeyOf(source.record, source.grammar),
    data: new Uint8Array(texts.length * width),
    missing: 0,
  };
  for (const [at, text] of texts.entries()) {
    const data = found.get(text);
    if (data) row.data.set(data, at * width);
    else if (text !== "") row.missing++;
  }
  return row;
}

export async function compactVectors(context: VectorContext, run = context.run): Promise<void> {
  const space = knownSpace(context);
  if (space) await context.index.vectors(space).compact(context.view, run);
}
