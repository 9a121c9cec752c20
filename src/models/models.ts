import { isAbsolute, join } from "node:path";
import { type EmbeddingSettings, type RerankingSettings, splitModelName } from "../config/model-settings.js";
import { DEFAULT_EMBEDDER } from "../config/names.js";
import { absolutePath } from "../config/places.js";
import { getOrCreate } from "../core/collections.js";
import { Run } from "../core/run.js";
import { sha256 } from "../core/sha256.js";
import { type Destination, destinationOf } from "./destination.js";
import { folderFiles } from "./files/folder-files.js";
import { hubFiles } from "./files/hub-files.js";
import type { ModelFiles } from "./files/model-files.js";
import type { Embedder, Reranker } from "./model.js";
import { BUILTIN_TABLE, BUILTIN_USUAL_COSINE, loadBuiltinWords } from "./static/builtin-words.js";
import { staticEmbedder } from "./static/static-embedder.js";
import { WORD_BAG_VERSION } from "./static/word-bag.js";

/** The embedder that the settings name. Nothing is loaded or fetched before `load`. */
export interface EmbedderChoice {
  name: string;
  isRemote: boolean;
  /** Set only for a remote model. */
  destination?: Destination;
  /** A hash of everything that affects the vectors. It is undefined for a model that was never downloaded. */
  id(): string | undefined;
  load(run: Run): Promise<Embedder>;
}

// These are imported lazily, so that a command loads only the default embedder's code.
const REMOTE: Readonly<Record<string, (model: string, settings: EmbeddingSettings) => Promise<Embedder>>> = {
  openai: async (model, settings) => (await import("./remote/openai.js")).openAiEmbedder(model, settings),
  gemini: async (model, settings) => (await import("./remote/gemini.js")).geminiEmbedder(model, settings),
};
/** This suffix on a transformer's name selects its word embeddings alone, without its layers. */
const STATIC_SUFFIX = /#static$/;
/** The name starts with a dot, so it cannot collide with a model from the hub. */
const PREPARED_FOLDER = ".prepared";

/** Returns undefined for a local reranker, and for a remote reranker without a URL, since neither is sent anything. */
export function rerankerDestination({ reranker, url }: RerankingSettings): Destination | undefined {
  return splitModelName(reranker).provider === "http" && url ? destinationOf(reranker, url) : undefined;
}

/** A service's models. A local model is loaded once, and then cached. */
export class Models {
  readonly #embedders = new Map<string, Embedder>();
  readonly #rerankers = new Map<string, Reranker>();
  readonly #ids = new Map<string, string>();
  /** The background loads in progress, by the embedder's name. */
  readonly #downloads = new Map<string, { stop: AbortController; ended: Promise<unknown> }>();

  constructor(private readonly home: () => string) {}

  /** Returns undefined when embedding is off. */
  embedder(settings: EmbeddingSettings): EmbedderChoice | undefined {
    const { embedder: name, dimensions, queryPrefix, documentPrefix } = settings;
    if (name === "off") return undefined;
    const { provider, model } = splitModelName(name);
    const idOf = (...more: unknown[]): string => {
      const key = JSON.stringify([name, ...more]);
      return getOrCreate(this.#ids, key, () => sha256(key).slice(0, 16));
    };
    const remote = REMOTE[provider];
    // The id leaves out the address, so that moving a server does not invalidate its vectors.
    if (remote)
      return {
        name,
        isRemote: true,
        destination: destinationOf(name, settings.url),
        id: () => idOf(dimensions, documentPrefix),
        load: () => remote(model, settings),
      };

    if (name === DEFAULT_EMBEDDER) {
      const create = async (): Promise<Embedder> => ({
        ...staticEmbedder(loadBuiltinWords()),
        usualCosine: BUILTIN_USUAL_COSINE,
      });
      const id = (): string => idOf(BUILTIN_TABLE.version, WORD_BAG_VERSION);
      return { name, isRemote: false, id, load: () => loadOnce(this.#embedders, id, create) };
    }

    const isWordBag = STATIC_SUFFIX.test(model);
    const files = (): ModelFiles => this.#files(model.replace(STATIC_SUFFIX, ""));
    const id = (): string | undefined => {
      const revision = files().revision();
      return revision && idOf(revision, isWordBag ? WORD_BAG_VERSION : documentPrefix);
    };
    const key = (): string => `${id()} ${queryPrefix}`;
    const create = async (run: Run): Promise<Embedder> => {
      if (!isWordBag) return (await import("./local-embedder.js")).loadLocalEmbedder(files(), settings, run);
      const folder = join(this.home(), "models", PREPARED_FOLDER);
      const { loadTransformerWords } = await import("./static/transformer-words.js");
      return staticEmbedder(
        await loadTransformerWords(files(), folder, run, () => this.#embedders.delete(key())),
      );
    };
    const load = (run: Run): Promise<Embedder> => loadOnce(this.#embedders, key, () => create(run));
    return { name, isRemote: false, id, load };
  }

  async reranker(settings: RerankingSettings, run: Run): Promise<Reranker> {
    const { provider, model } = splitModelName(settings.reranker);
    if (provider === "http") return (await import("./remote/reranker.js")).httpReranker(model, settings);
    const files = this.#files(model);
    return loadOnce(
      this.#rerankers,
      () => `${model} ${files.revision()}`,
      async () => (await import("./neural/transformer.js")).loadCrossEncoder(files, run),
    );
  }

  /**
   * Loads a model in the background while requests go on without it. A failure is dropped here, because the next
   * request that loads the model will meet it again and report it.
   */
  loadInBackground({ name, load }: EmbedderChoice): void {
    if (this.#downloads.has(name)) return;
    const stop = new AbortController();
    const ended = Promise.allSettled([load(new Run({ signal: stop.signal }))]);
    this.#downloads.set(name, { stop, ended: ended.then(() => this.#downloads.delete(name)) });
  }

  isLoadingInBackground({ name }: EmbedderChoice): boolean {
    return this.#downloads.has(name);
  }

  async close(): Promise<void> {
    for (const { stop } of this.#downloads.values()) stop.abort();
    await Promise.all(Array.from(this.#downloads.values(), ({ ended }) => ended));
    const all = [...this.#embedders.values(), ...this.#rerankers.values()];
    this.#embedders.clear();
    this.#rerankers.clear();
    await Promise.all(all.map((model) => model.close?.()));
  }

  /** A name that starts like a path is a local folder. Any other name is a model on the hub. */
  #files(model: string): ModelFiles {
    if (isAbsolute(model) || /^(\.|~[/\\])/.test(model)) return folderFiles(absolutePath(model));
    return hubFiles(model, join(this.home(), "models"));
  }
}

/**
 * Returns the cached model, or loads it. Requests do not share a load in progress, because one of them may be aborted.
 * The key is computed again after loading, since a first download gives the model its revision.
 */
async function loadOnce<Model extends Embedder | Reranker>(
  cache: Map<string, Model>,
  keyOf: () => string,
  create: () => Promise<Model>,
): Promise<Model> {
  const known = cache.get(keyOf());
  if (known) return known;
  const model = await create();
  const loadedMeanwhile = cache.get(keyOf());
  if (loadedMeanwhile) await model.close?.();
  else cache.set(keyOf(), model);
  return loadedMeanwhile ?? model;
}
