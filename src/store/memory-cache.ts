import { LRUCache } from "lru-cache";
import type { Clock } from "../core/clock.js";

/**
 * An LRU cache whose keys identify the content that a value was made from, so an entry is never out of date.
 */
export class MemoryCache {
  readonly #entries: LRUCache<string, { value: unknown }>;

  constructor(limits: { maxMemoryMB: number; ttlSeconds: number }, clock: Clock) {
    this.#entries = new LRUCache({
      maxSize: Math.ceil(limits.maxMemoryMB * 1024 * 1024),
      ttl: Math.ceil(limits.ttlSeconds * 1000),
      // Read the clock each time. The library takes a start time of 0 to mean "no expiry".
      ttlResolution: 0,
      perf: { now: () => clock.now() + 1 },
    });
  }

  get bytes(): number {
    return this.#entries.calculatedSize;
  }

  /** The key's prefix decides the type. */
  get<T>(key: string): T | undefined {
    return this.#entries.get(key)?.value as T | undefined;
  }

  set<T>(key: string, value: T, bytes: number): T {
    this.#entries.set(key, { value }, { size: Math.ceil(bytes) + key.length + 100 });
    return value;
  }

  clear(): void {
    this.#entries.clear();
  }
}
