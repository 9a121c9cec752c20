import { inflateRawSync } from "node:zlib";
import { inBatches } from "../core/batches.js";
import { required } from "../core/collections.js";
import type { FileRef } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import { type DocumentTerms, termsOfDocument } from "../indexer/document-terms.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { MemoryCache } from "../store/memory-cache.js";
import type { Unpacked } from "../store/packed-json.js";
import { unpackOutline } from "../store/packed-outline.js";
import { readParts } from "./documents.js";
import { MovedError } from "./heads.js";
import type { TeamFile, TeamSnapshot } from "./snapshot.js";
import { unpackTerms } from "./terms.js";

interface Values {
  text: string;
  outline: Outline;
  postings: DocumentTerms;
  /** Empty for a file that has none. */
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

/** What one request has read of a snapshot's files, from the cluster or from the workspace. */
export class TeamDocuments {
  readonly #held = new Map<string, unknown>();

  constructor(
    private readonly snapshot: TeamSnapshot,
    private readonly memory: MemoryCache,
  ) {}

  has(file: TeamFile, part: Part): boolean {
    const key = keyOf(file, part);
    const value = this.#held.get(key) ?? this.memory.get(key);
    if (value !== undefined) this.#held.set(key, value);
    return value !== undefined;
  }

  /** One that has been loaded. */
  get<Name extends Part>(file: TeamFile, part: Name): Values[Name] {
    return required(this.#held.get(keyOf(file, part)), `the ${part} of ${file.path}`) as Values[Name];
  }

  /** In few calls, since the cluster may be far away. */
  async load(files: readonly TeamFile[], parts: readonly Part[]): Promise<void> {
    // Every part is asked about, since `has` also takes hold of what the cache may drop.
    const lacking = [...new Set(files)].filter(
      (file) => parts.filter((part) => !this.has(file, part)).length > 0,
    );
    for (const batch of inBatches(
      lacking.filter(({ id }) => id),
      REPLY_BYTES,
      ({ size }) => size + FILE_BYTES,
    ))
      await this.#fetch(batch, parts);
    for (const { head, corpus } of this.snapshot.mounts)
      await this.#readLocal(
        corpus,
        lacking.filter(({ id, repo }) => !id && repo === head.name),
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
      if (!stored) throw new MovedError(file.repo);
      for (const part of parts) {
        if (this.has(file, part)) continue;
        const { value, bytes } = UNPACK[part](stored[part] ?? Buffer.alloc(0));
        this.#held.set(keyOf(file, part), this.memory.set(keyOf(file, part), value, bytes));
      }
    }
  }

  /** The workspace's corpus has a cache of its own. */
  async #readLocal(corpus: Corpus, files: readonly TeamFile[], parts: readonly Part[]): Promise<void> {
    const refs = files.map(({ localPath = "" }): FileRef => ({ repo: "", path: localPath }));
    const outlines = parts.some((part) => part !== "text") ? await corpus.outlines(refs) : [];
    for (const [at, file] of files.entries()) {
      await this.snapshot.cluster.run.pause();
      const [text, outline] = [await corpus.text(refs[at] as FileRef), outlines[at]];
      const postings = outline && parts.includes("postings") ? termsOfDocument(text, outline) : undefined;
      const values: Partial<Values> = { text, outline, postings, vectors: new Uint8Array(0) };
      for (const part of Object.keys(UNPACK) as Part[])
        if (values[part] !== undefined) this.#held.set(keyOf(file, part), values[part]);
    }
  }
}

function keyOf({ id, path }: TeamFile, part: Part): string {
  return `team ${part} ${id ?? path}`;
}
