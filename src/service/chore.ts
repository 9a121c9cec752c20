/** A job starts once it has not been asked for in this long, or has waited for that long in all. */
const DELAY_MS = { quiet: 100, most: 1000 };

/** A job that is done once for a burst of reasons, and never twice at a time. It keeps no process alive. */
export class Chore {
  #timer: NodeJS.Timeout | undefined;
  #askedAt: number | undefined;
  #isRunning = false;

  /** `job` deals with its own failures. */
  constructor(private readonly job: () => Promise<void>) {}

  get isBusy(): boolean {
    return this.#isRunning || this.#askedAt !== undefined;
  }

  ask(): void {
    this.#askedAt ??= performance.now();
    if (this.#isRunning) return;
    if (!this.#timer) this.#timer = setTimeout(() => void this.#run(), DELAY_MS.quiet).unref();
    else if (performance.now() - this.#askedAt < DELAY_MS.most - DELAY_MS.quiet) this.#timer.refresh();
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
