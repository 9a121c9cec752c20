import { plural } from "../text/wording.js";
import { isTrouble, RemoteError } from "./remote-error.js";
import { wait } from "./waiting.js";

export interface RetryPolicy {
  attempts: number;
  /** The wait doubles with each attempt, unless the server names a time. */
  firstWaitMs: number;
  /** The waits when the server limits requests and names no time. They do not count as attempts. */
  quotaWaitsMs?: readonly number[];
  /** A request fails at once if the server asks for a longer wait. */
  longestWaitMs: number;
  /** A server that cannot be reached, or says nothing, is not tried again after this long. */
  patienceMs: number;
}

/** For a request that someone is waiting on. */
export const QUICK_RETRIES: RetryPolicy = {
  attempts: 3,
  firstWaitMs: 200,
  longestWaitMs: 2_000,
  patienceMs: 2_000,
};

/** A reply that cannot be used was paid for, and the next is likely to be the same. */
const MAX_MALFORMED = 2;

/** Retries `action` after transient failures. */
export async function withRetries<T>(
  policy: RetryPolicy,
  signal: AbortSignal | undefined,
  action: () => Promise<T>,
): Promise<T> {
  const start = performance.now();
  const quotaWaits = policy.quotaWaitsMs?.slice();
  for (let failures = 0, malformed = 0; ; ) {
    signal?.throwIfAborted();
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof RemoteError) || !error.isTransient) throw error;
      const asked = error.reply.retryAfterMs;
      if (asked !== undefined && asked > policy.longestWaitMs) {
        const hint = `It asks for a wait of ${duration(asked)}: try again then.`;
        throw new RemoteError("exhausted", error.message, hint, error.reply);
      }
      if (quotaWaits && error.trouble === "throttled" && asked === undefined) {
        const next = quotaWaits.shift();
        if (next === undefined) throw new RemoteError("exhausted", error.message, error.hint, error.reply);
        await wait(next, signal);
        continue;
      }
      if (error.trouble === "malformed") malformed++;
      const isDead =
        isTrouble(error, "unreachable", "silent") && performance.now() - start > policy.patienceMs;
      if (isDead || ++failures >= policy.attempts || malformed >= MAX_MALFORMED) throw error;
      await wait(asked ?? waitAfter(failures, policy), signal);
    }
  }
}

/** In milliseconds. The jitter keeps requests that failed together from returning together. */
export function waitAfter(failures: number, { firstWaitMs }: RetryPolicy): number {
  return firstWaitMs * 2 ** (failures - 1) * (0.75 + Math.random() / 2);
}

function duration(ms: number): string {
  return ms < 120_000 ? plural(Math.ceil(ms / 1000), "second") : plural(Math.ceil(ms / 60_000), "minute");
}
