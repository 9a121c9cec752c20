import { type CallOptions, Run } from "../../core/run.js";

type Work<T> = (run: Run) => Promise<T>;

/** Background work yields this often. A request waits for one such slice each time that it awaits anything. */
const BACKGROUND_SLICE_MS = 1;

/** A service's work in flight. */
export class Jobs {
  readonly #active = new Map<Promise<unknown>, AbortController>();

  get isBusy(): boolean {
    return this.#active.size > 0;
  }

  request<T>(options: CallOptions | undefined, work: Work<T>): Promise<T> {
    return this.#track(options, work);
  }

  inBackground<T>(signal: AbortSignal | undefined, work: Work<T>): Promise<T> {
    return this.#track({ signal }, work, BACKGROUND_SLICE_MS);
  }

  /** Aborts all work, and resolves when it has ended. */
  async abortAll(reason: Error): Promise<void> {
    for (const controller of this.#active.values()) controller.abort(reason);
    await Promise.allSettled(this.#active.keys());
  }

  async #track<T>(options: CallOptions | undefined, work: Work<T>, sliceMs?: number): Promise<T> {
    const controller = new AbortController();
    const signal = options?.signal ? AbortSignal.any([options.signal, controller.signal]) : controller.signal;
    const result = work(new Run({ ...options, signal }, sliceMs));
    this.#active.set(result, controller);
    try {
      return await result;
    } finally {
      this.#active.delete(result);
    }
  }
}
