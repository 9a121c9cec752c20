/** A job starts once it has not been requested for `quietMs`, or has waited for `mostMs` in all. */
export interface Delay {
  quietMs: number;
  mostMs: number;
}

/** Runs a job once for a burst of requests, and never twice at the same time. It does not keep the process alive. */
export class DebouncedJob {
  #timer: NodeJS.Timeout | undefined;
  #askedAt: number | undefined;
  #running: Promise<void> | undefined;

  /** `job` must handle its own failures. */
  constructor(
    private readonly delay: Delay,
    private readonly job: () => Promise<void>,
  ) {}

  get isBusy(): boolean {
    return this.#running !== undefined || this.#askedAt !== undefined;
  }

  ask(): void {
    this.#askedAt ??= performance.now();
    if (this.#running) return;
    if (!this.#timer) this.#timer = setTimeout(() => void this.#run(), this.delay.quietMs).unref();
    else if (performance.now() - this.#askedAt < this.delay.mostMs - this.delay.quietMs)
      this.#timer.refresh();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = this.#askedAt = undefined;
  }

  /** Resolves once the run in progress, if any, has ended. */
  async finished(): Promise<void> {
    await this.#running;
  }

  async #run(): Promise<void> {
    this.cancel();
    // The job starts in a microtask, so that it sees itself as running if it asks for another run.
    this.#running = Promise.resolve().then(this.job);
    await this.#running;
    this.#running = undefined;
    if (this.#askedAt !== undefined) this.ask();
  }
}
