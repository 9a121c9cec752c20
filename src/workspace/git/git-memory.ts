import type { Steps } from "../../core/steps.js";
import type { ColumnCache } from "../column-cache.js";

/** An answer from git, and a stamp of the files that it depends on. */
export type Stamped<T> = T & { stamp: string };

/**
 * Caches git's answers about one workspace for as long as the files behind them are unchanged.
 * The key determines an answer's type. Take the stamp before running git, so that a concurrent
 * change is noticed next time.
 */
export class GitMemory {
  readonly #promises = new Map<string, { stamp: string; answer: Promise<unknown> }>();
  readonly #stored = new Map<string, object | undefined>();
  readonly #held = new Map<string, { stamp: string; value: WeakRef<object> }>();

  constructor(readonly cache?: ColumnCache) {}

  /** Caches the answer in this process only. Concurrent callers share one call of `ask`. */
  async recall<T>(key: string, stamp: string, ask: () => Promise<T>): Promise<T> {
    let known = this.#promises.get(key);
    if (known?.stamp !== stamp) known = { stamp, answer: ask() };
    this.#promises.set(key, known);
    try {
      return (await known.answer) as T;
    } catch (error) {
      if (this.#promises.get(key) === known) this.#promises.delete(key);
      throw error;
    }
  }

  /** Like `recall`, but also stores the answer for later processes. */
  recallStored<T extends object>(key: string, stamp: string, ask: () => Promise<T>): Promise<T> {
    return this.recall(key, stamp, async () => {
      const known = this.last<Stamped<T>>(key);
      return known?.stamp === stamp ? known : this.store(key, { ...(await ask()), stamp });
    });
  }

  /** Like `recallStored`, in steps. `ask` is started only if there is no answer with this stamp. */
  *storedSteps<T extends object>(key: string, stamp: string, ask: Steps<T>): Steps<Stamped<T>> {
    const known = this.last<Stamped<T>>(key);
    return known?.stamp === stamp ? known : this.store(key, { ...(yield* ask), stamp });
  }

  /** Returns the last stored answer, which may be out of date. */
  last<T extends object>(key: string): T | undefined {
    if (!this.#stored.has(key)) this.#stored.set(key, this.cache?.read(`git-${key}`));
    return this.#stored.get(key) as T | undefined;
  }

  store<T extends object>(key: string, answer: T): T {
    this.#stored.set(key, answer);
    this.cache?.write(`git-${key}`, () => answer);
    return answer;
  }

  /** Caches a large value weakly, until the garbage collector needs the memory. */
  hold(key: string, stamp: string, value: object): void {
    this.#held.set(key, { stamp, value: new WeakRef(value) });
  }

  held<T extends object>(key: string, stamp: string): T | undefined {
    const known = this.#held.get(key);
    return known?.stamp === stamp ? (known.value.deref() as T | undefined) : undefined;
  }

  clear(): void {
    this.#held.clear();
    this.#promises.clear();
    this.#stored.clear();
  }
}
