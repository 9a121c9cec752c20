import type { Outline } from "../core/outline.js";
import type { Run } from "../core/run.js";
import type { MemoryCache } from "../store/memory-cache.js";
import { type Unpacked, unpackJson } from "../store/packed-json.js";
import { unpackOutline } from "../store/packed-outline.js";
import type { Store } from "../store/store.js";
import type { Artifact } from "../store/writes.js";

/** Eviction needs only a rough order, and a read should not usually cost a write. */
const USE_PRECISION_MS = 60 * 60 * 1000;
const BATCH_BYTES = 2 * 1024 * 1024;

/** One request's use of the artifact cache: memory, then disk, with writes in batches. */
export class ArtifactCache {
  /** Whether this request has added to the disk cache since it was last tidied. */
  grew = false;
  #made: Artifact[] = [];
  #used: string[] = [];
  /** New artifacts, which are kept here until they can be read from the store. */
  readonly #unwritten = new Map<string, Uint8Array>();
  #pendingBytes = 0;
  /** A key counts as a hit or a miss once in a request. */
  readonly #counted = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly memory: MemoryCache,
    private readonly run: Run,
  ) {}

  outline(key: string, remember: boolean): Outline | undefined {
    return this.#get(key, unpackOutline, remember);
  }

  tokenCount(key: string): number | undefined {
    return this.#get(key, unpackJson<number>, true);
  }

  /** Returns a value derived from an artifact, if it is in memory. That counts as a cache hit for the artifact. */
  getDerived<T>(key: string, derivedKey: string): T | undefined {
    const derived = this.memory.get<T>(derivedKey);
    if (derived !== undefined) this.#count(key, true);
    return derived;
  }

  has(key: string): boolean {
    const isStored = this.#unwritten.has(key) || this.store.hasArtifact(key);
    if (!isStored) this.#count(key, false);
    return isStored;
  }

  getPacked(key: string): Uint8Array | undefined {
    const unwritten = this.#unwritten.get(key);
    if (unwritten) return unwritten;
    const row = this.store.artifact(key);
    this.#count(key, row?.data !== undefined);
    if (row && !row.data)
      this.run.warn(`Some entries of ${this.store.layout.artifacts} were damaged, and are made anew.`);
    if (row && this.store.clock.now() - row.usedAt > USE_PRECISION_MS) this.#used.push(key);
    return row?.data;
  }

  rememberOutline(key: string, data: Uint8Array): Outline {
    const { value, bytes } = unpackOutline(data);
    return this.memory.set(key, value, bytes);
  }

  async put(key: string, data: Uint8Array): Promise<void> {
    this.grew = true;
    this.#made.push({ key, data });
    this.#unwritten.set(key, data);
    this.#pendingBytes += data.length + key.length;
    if (this.#pendingBytes > BATCH_BYTES) await this.flush();
  }

  get hasUnwritten(): boolean {
    return this.#made.length + this.#used.length > 0;
  }

  async flush(): Promise<void> {
    const [made, used] = [this.#made, this.#used];
    [this.#made, this.#used, this.#pendingBytes] = [[], [], 0];
    if (made.length + used.length > 0) await this.store.saveArtifacts(made, used);
    for (const { key } of made) this.#unwritten.delete(key);
  }

  #get<T>(key: string, unpack: (data: Uint8Array) => Unpacked<T>, remember: boolean): T | undefined {
    const remembered = this.getDerived<T>(key, key);
    if (remembered !== undefined) return remembered;
    const data = this.getPacked(key);
    if (!data) return undefined;
    const { value, bytes } = unpack(data);
    return remember ? this.memory.set(key, value, bytes) : value;
  }

  #count(key: string, isHit: boolean): void {
    if (this.#counted.has(key)) return;
    this.#counted.add(key);
    this.run.counts[isHit ? "cacheHits" : "cacheMisses"]++;
  }
}
