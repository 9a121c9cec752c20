import { setImmediate } from "node:timers/promises";

/** Writes that no answer waits for: logs, metrics, and caches that only spare later work. They run in order. */
export class AfterReply {
  #last: Promise<void> = Promise.resolve();

  add(write: () => unknown, onFailure: (error: unknown) => void): void {
    const earlier = this.#last;
    this.#last = (async (): Promise<void> => {
      await Promise.all([earlier, setImmediate()]);
      await write();
    })().catch(onFailure);
  }

  /** Resolves once all that were added so far have ended. */
  settled(): Promise<void> {
    return this.#last;
  }
}
