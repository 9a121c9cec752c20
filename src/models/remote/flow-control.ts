import { isRemoteFailure, RemoteError } from "../../remote/remote-error.js";
import { type RetryPolicy, withRetries } from "../../remote/retry.js";
import type { VectorClient } from "./vector-client.js";

const MAX_IN_FLIGHT = 4;
const MAX_CONSECUTIVE_FAILURES = 3;
/** This limit is higher, because texts that break a server tend to lie side by side in one file. */
const MAX_CONSECUTIVE_BAD_TEXTS = 16;
const PROBE = "hello";

/**
 * With this policy a dead server is given up after about 9 s (three batches of four attempts). The waits for a quota
 * add up to more than a minute, so that a per-minute quota renews.
 */
export const RETRIES: RetryPolicy = {
  attempts: 4,
  firstWaitMs: 400,
  quotaWaitsMs: [3_000, 20_000, 40_000],
  longestWaitMs: 90_000,
  patienceMs: 8_000,
};

/** Decides how many requests of one `embedAll` may be in flight, and when to give up on the server. */
export class FlowControl {
  readonly #stop = new AbortController();
  #hasSucceeded = false;
  #isProbed = false;
  #isThrottled = false;
  #lastSuccess = performance.now();
  #failures = 0;
  #badTexts = 0;

  constructor(
    private readonly client: VectorClient,
    private readonly signal: AbortSignal | undefined,
  ) {}

  get concurrency(): number {
    return this.#hasSucceeded && !this.#isThrottled ? MAX_IN_FLIGHT : 1;
  }

  /** Whether the server has taken any text at all. */
  get hasAcceptedText(): boolean {
    return this.#hasSucceeded || this.#isProbed;
  }

  get stopped(): AbortSignal {
    return this.#stop.signal;
  }

  /** Stops sending. Requests in flight are already paid for, so they may finish. Only the first reason is kept. */
  stop(reason: unknown): void {
    this.#stop.abort(reason);
  }

  async embed(texts: readonly string[], attempts = RETRIES.attempts): Promise<Float32Array[]> {
    const vectors = await this.#request(texts, attempts);
    this.#hasSucceeded = true;
    this.#lastSuccess = performance.now();
    this.#failures = this.#badTexts = 0;
    return vectors;
  }

  /** Sends a tiny text to tell a fault of the texts from a fault of the server. Throws if even that fails. */
  async probe(): Promise<void> {
    try {
      await this.#request([PROBE], 2);
      this.#isProbed = true;
    } catch (error) {
      if (!isRemoteFailure(error, "rejected")) throw error;
      throw new RemoteError("misconfigured", `${error.message} It rejects even one short word.`, error.hint);
    }
  }

  /** Records that a batch has used up its attempts. */
  noteFailure(error: RemoteError): void {
    // A timeout takes long, so a single timeout is enough when nothing else has come back meanwhile.
    const isDead = error.kind === "silent" && performance.now() - this.#lastSuccess > RETRIES.patienceMs;
    if (isDead || ++this.#failures >= MAX_CONSECUTIVE_FAILURES) this.stop(error);
  }

  /** Records that a text failed although the probe succeeded. If many do in a row, the server is at fault after all. */
  noteBadText(error: RemoteError): void {
    if (++this.#badTexts >= MAX_CONSECUTIVE_BAD_TEXTS) this.stop(error);
  }

  #request(texts: readonly string[], attempts: number): Promise<Float32Array[]> {
    return withRetries({ ...RETRIES, attempts }, this.stopped, async () => {
      try {
        return await this.client(texts, this.signal);
      } catch (error) {
        if (isRemoteFailure(error, "throttled")) this.#isThrottled = true;
        throw error;
      }
    });
  }
}
