import { setImmediate } from "node:timers/promises";

/** Work that no answer waits for: logs, metrics, merges and caches. It runs in order, once the reply is out. */
export class AfterReply {
  #last: Promise<void> = Promise.resolve();

  /** `work` deals with its own failures. */
  add(work: () => Promise<void>): void {
    this.#last = Promise.all([this.#last, setImmediate()]).then(work);
  }

  /** Resolves once all that was added so far has ended. */
  settled(): Promise<void> {
    return this.#last;
  }
}
