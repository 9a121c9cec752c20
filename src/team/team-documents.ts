import { inflateRawSync } from "node:zlib";
import { inBatches, required } from "../core/collections.js";
import type { FileRef } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import { type DocumentTerms, termsOfDocument } from "../indexer/document-terms.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { MemoryCache } from "../store/memory-cache.js";
import type { Unpacked } from "../store/packed-json.js";
import { unpackOutline } from "../store/packed-outline.js";
import { readParts } from "./documents.js";
import { HeadMovedError } from "./heads.js";
import type { TeamFile, TeamSnapshot } from "./snapshot.js";
import { unpackTerms } from "./terms.js";

interface Values {
  text: string;
  outline: Outline;
  postings: DocumentTerms;
  /** Empty for a file without vectors. */
  vectors: Uint8Array;
}

type Part = keyof Values;

const UNPACK: { [Name in Part]: (data: Buffer) => Unpacked<Values[Name]> } = {
  text(data): Unpacked<string> {
    const value = inflateRawSync(data).toString();
    return { value, bytes: value.length * 2 };
  },
  outline: unpackOutline,
  postings(data): Unpacked<DocumentTerms> {
    const value = unpackTerms(data);
    return { value, bytes: value.postings.buffer.byteLength };
  },
  vectors: (data) => ({ value: new Uint8Array(data), bytes: data.length }),
};
const REPLY_BYTES = 4 * 1024 * 1024;
const FILE_BYTES = 2048;

/** The parts of a snapshot's files that one request has loaded, from the cluster or from the workspace. */
export class TeamDocuments {
  readonly #loaded = new Map<string, unknown>();

  constructor(
    private readonly snapshot: TeamSnapshot,
    private readonly memory: MemoryCache,
  ) {}

  has(file: TeamFile, part: Part): boolean {
    const key = keyOf(file, part);
    const value = this.#loaded.get(key) ?? this.memory.get(key);
    if (value !== undefined) this.#loaded.set(key, value);
    return value !== undefined;
  }

  /** Returns a part that `load` has loaded. */
  get<Name extends Part>(file: TeamFile, part: Name): Values[Name] {
    return required(this.#loaded.get(keyOf(file, part)), `the ${part} of ${file.path}`) as Values[Name];
  }

  /** Loads the missing parts in as few calls as possible, since the cluster may be far away. */
  async load(files: readonly TeamFile[], parts: readonly Part[]): Promise<void> {
    // `has` is called for every part, because it also pins a cached part for the rest of the request.
    const missing = [...new Set(files)].filter(
      (file) => parts.filter((part) => !this.has(file, part)).length > 0,
    );
    for (const batch of inBatches(
      missing.filter(({ id }) => id),
      REPLY_BYTES,
      ({ size }) => size + FILE_BYTES,
    ))
      await this.#fetch(batch, parts);
    for (const { head, corpus } of this.snapshot.mounts)
      await this.#readLocal(
        corpus,
        missing.filter(({ id, repo }) => !id && repo === head.name),
        parts,
      );
  }

  async #fetch(files: readonly TeamFile[], parts: readonly Part[]): Promise<void> {
    const { cluster } = this.snapshot;
    const found = await readParts(
      cluster,
      files.map(({ repo, id = "" }) => ({ repo, id })),
      parts,
    );
    for (const [at, file] of files.entries()) {
      await cluster.run.pause();
      const stored = found[at];
      if (!stored) throw new HeadMovedError(file.repo);
      for (const part of parts) {
        if (this.has(file, part)) continue;
        const { value, bytes } = UNPACK[part](stored[part] ?? Buffer.alloc(0));
        this.#loaded.set(keyOf(file, part), this.memory.set(keyOf(file, part), value, bytes));
      }
    }
  }

  /** These parts skip the memory cache, because the workspace's corpus has its own. */
  async #readLocal(corpus: Corpus, files: readonly TeamFile[], parts: readonly Part[]): Promise<void> {
    const refs = files.map(({ localPath = "" }): FileRef => ({ repo: "", path: localPath }));
    const outlines = parts.some((part) => part !== "text") ? await corpus.outlines(refs) : [];
    for (const [at, file] of files.entries()) {
      await this.snapshot.cluster.run.pause();
      const [text, outline] = [await corpus.text(refs[at] as FileRef), outlines[at]];
      const postings = outline && parts.includes("postings") ? termsOfDocument(text, outline) : undefined;
      const values: Partial<Values> = { text, outline, postings, vectors: new Uint8Array(0) };
      for (const part of Object.keys(UNPACK) as Part[])
        if (values[part] !== undefined) this.#loaded.set(keyOf(file, part), values[part]);
    }
  }
}

function keyOf({ id, path }: TeamFile, part: Part): string {
  return `team ${part} ${id ?? path}`;
}
