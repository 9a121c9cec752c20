/** Lets actions run one at a time, in the order of asking. */
export class Mutex {
  readonly #waiting = new Set<() => void>();
  #isTaken = false;

  get isTaken(): boolean {
    return this.#isTaken;
  }

  /** An abort gives up the place in line. */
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
