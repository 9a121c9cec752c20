import { inflateRawSync } from "node:zlib";
import { textsOfChunks } from "../indexer/vectors/chunk-texts.js";
import { unpackOutline } from "../store/packed-outline.js";
import type { Cluster } from "./cluster.js";
import { readParts } from "./documents.js";
import type { Entry } from "./pages.js";

/** Encoded vectors, by the text of their chunk. */
export type VectorsByText = ReadonlyMap<string, Uint8Array>;

/**
 * The vectors that the last push stored for one model. The next push reuses them, so that no chunk is paid for twice.
 */
export class StoredVectors {
  readonly #byPath: Map<string, Entry>;
  readonly #byHash: Map<string, Entry>;

  constructor(
    private readonly cluster: Cluster,
    private readonly repo: string,
    pushed: readonly Entry[],
    model: string | undefined,
  ) {
    const usable = pushed.filter((entry) => model !== undefined && entry.model === model);
    this.#byPath = new Map(usable.map((entry) => [entry.path, entry]));
    this.#byHash = new Map(usable.map((entry) => [entry.hash, entry]));
  }

  /** Reads the vectors of these files' previous versions, which are found by content, or else by path. */
  async read(files: readonly Pick<Entry, "path" | "hash">[]): Promise<VectorsByText> {
    const ids = new Set(
      files.flatMap(({ path, hash }) => (this.#byHash.get(hash) ?? this.#byPath.get(path))?.id ?? []),
    );
    const refs = Array.from(ids, (id) => ({ repo: this.repo, id }));
    const byText = new Map<string, Uint8Array>();
    for (const parts of await readParts(this.cluster, refs, ["text", "outline", "vectors"])) {
      const { text, outline, vectors } = parts ?? {};
      if (!text || !outline || !vectors) continue;
      const texts = textsOfChunks(inflateRawSync(text).toString(), unpackOutline(outline).value.chunks);
      const width = vectors.length / texts.length;
      for (const [at, chunkText] of texts.entries()) {
        const vector = vectors.subarray(at * width, (at + 1) * width);
        // A vector of zeros marks a chunk that the model refused, which is worth another try.
        if (vector.some(Boolean)) byText.set(chunkText, vector);
      }
    }
    return byText;
  }
}
