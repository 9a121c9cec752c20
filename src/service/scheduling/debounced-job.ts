/** A job starts once it has not been asked for in `quietMs`, or has waited for `mostMs` in all. */
export interface Delay {
  quietMs: number;
  mostMs: number;
}

/** A job that is done once for a burst of reasons, and never twice at a time. It keeps no process alive. */
export class DebouncedJob {
  #timer: NodeJS.Timeout | undefined;
  #askedAt: number | undefined;
  #isRunning = false;

  /** `job` deals with its own failures. */
  constructor(
    private readonly delay: Delay,
    private readonly job: () => Promise<void>,
  ) {}

  get isBusy(): boolean {
    return this.#isRunning || this.#askedAt !== undefined;
  }

  ask(): void {
    this.#askedAt ??= performance.now();
    if (this.#isRunning) return;
    if (!this.#timer) this.#timer = setTimeout(() => void this.#run(), this.delay.quietMs).unref();
    else if (performance.now() - this.#askedAt < this.delay.mostMs - this.delay.quietMs)
      this.#timer.refresh();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = this.#askedAt = undefined;
  }

  async #run(): Promise<void> {
    this.cancel();
    this.#isRunning = true;
    await this.job();
    this.#isRunning = false;
    if (this.#askedAt !== undefined) this.ask();
  }
}
