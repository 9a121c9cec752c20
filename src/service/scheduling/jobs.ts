import { type CallOptions, type Pace, Run } from "../../core/run.js";
import { backgroundPace } from "./pace.js";

type Work<T> = (run: Run) => Promise<T>;

/** A service's work in flight. */
export class Jobs {
  readonly #active = new Map<Promise<unknown>, AbortController>();
  #requestCount = 0;

  constructor(private readonly awaitFirstAnswer: () => Promise<void>) {}

  get isBusy(): boolean {
    return this.#active.size > 0;
  }

  async request<T>(options: CallOptions | undefined, work: Work<T>): Promise<T> {
    this.#requestCount++;
    try {
      return await this.#track(options, work);
    } finally {
      this.#requestCount--;
    }
  }

  /** It stands aside for requests. */
  inBackground<T>(signal: AbortSignal | undefined, work: Work<T>): Promise<T> {
    return this.#track(
      { signal },
      work,
      backgroundPace(() => this.#requestCount > 0, this.awaitFirstAnswer),
    );
  }

  /** Resolves when all have ended. */
  async abortAll(reason: Error): Promise<void> {
    for (const controller of this.#active.values()) controller.abort(reason);
    await Promise.allSettled(this.#active.keys());
  }

  async #track<T>(options: CallOptions | undefined, work: Work<T>, pace?: Pace): Promise<T> {
    const controller = new AbortController();
    const signal = options?.signal ? AbortSignal.any([options.signal, controller.signal]) : controller.signal;
    const result = work(new Run({ ...options, signal }, pace));
    this.#active.set(result, controller);
    try {
      return await result;
    } finally {
      this.#active.delete(result);
    }
  }
}
