import { setImmediate, setTimeout } from "node:timers/promises";

/**
 * A queue of work that no answer waits for: logs, metrics, merges and caches. It runs in order, after the reply is
 * sent.
 */
export class AfterReply {
  /**
   * A delay for when other processes must relay the reply. The system often wakes them on the core that this work would
   * use.
   */
  delayMs = 0;
  #last: Promise<void> = Promise.resolve();

  /** `work` must handle its own failures. */
  add(work: () => Promise<void>): void {
    const replied = this.delayMs > 0 ? setTimeout(this.delayMs) : setImmediate();
    this.#last = Promise.all([this.#last, replied]).then(work);
  }

  /** Resolves once everything that was added so far has finished. */
  settled(): Promise<void> {
    return this.#last;
  }
}
