/** Runs actions one at a time, in the order in which they were requested. */
export class Mutex {
  readonly #waiting = new Set<() => void>();
  #isTaken = false;

  get isTaken(): boolean {
    return this.#isTaken;
  }

  /** Runs `action` when the mutex is free. Aborting the signal removes the action from the queue. */
  async take<T>(signal: AbortSignal | undefined, action: () => Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    if (this.#isTaken) await this.#wait(signal);
    this.#isTaken = true;
    try {
      return await action();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#isTaken = false;
    }
  }

  #wait(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(leave);
        signal?.removeEventListener("abort", leave);
        if (signal?.aborted) reject(signal.reason);
        else resolve();
      };
      this.#waiting.add(leave);
      signal?.addEventListener("abort", leave);
    });
  }
}
