import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Settings } from "../config/settings-schema.js";
import type { Clock } from "../core/clock.js";
import { getOrCreate } from "../core/collections.js";
import { AnalysisPool } from "../indexer/analysis-pool.js";
import { Models } from "../models/models.js";
import { MemoryCache } from "../store/memory-cache.js";
import { createWriter } from "../store/store.js";

/** What all of a service's requests share. Threads start when they are first needed. */
export class Runtime {
  readonly writer = createWriter();
  readonly pool = new AnalysisPool();
  readonly models = new Models(() => this.home);
  /** Has a workspace's vectors finished after the request, and tells whether they will be. */
  defer = async (_root: string): Promise<boolean> => false;
  readonly #memories = new Map<string, MemoryCache>();
  #fallback: { home: string; warning: string } | undefined;

  constructor(
    private readonly configuredHome: string,
    readonly settingsFile: string,
    readonly clock: Clock,
  ) {}

  get home(): string {
    return this.#fallback?.home ?? this.configuredHome;
  }

  /** Set once the configured home has proved unusable. */
  get homeWarning(): string | undefined {
    return this.#fallback?.warning;
  }

  /** Carries on in a folder that lasts until `close`. */
  useTemporaryHome(cause: string): void {
    const warning = `${this.configuredHome} cannot be used (${cause}), so no index is kept. Set REPOBRIEF_HOME to a writable folder.`;
    this.#fallback ??= { home: mkdtempSync(join(tmpdir(), "repobrief-")), warning };
  }

  /** Workspaces with the same limits share one cache. */
  memoryFor({ maxMemoryMB, ttlSeconds }: Settings["cache"]): MemoryCache {
    const create = (): MemoryCache => new MemoryCache({ maxMemoryMB, ttlSeconds }, this.clock);
    return getOrCreate(this.#memories, `${maxMemoryMB} ${ttlSeconds}`, create);
  }

  forgetMemory(): void {
    for (const memory of this.#memories.values()) memory.clear();
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.stop(), this.writer.stop(), this.models.close()]);
    this.forgetMemory();
    if (this.#fallback) rmSync(this.#fallback.home, { recursive: true, force: true });
  }
}
