import { plural } from "../text/wording.js";
import { isRemoteFailure, RemoteError } from "./remote-error.js";
import { wait } from "./waiting.js";

export interface RetryPolicy {
  attempts: number;
  /** The wait doubles with each attempt, unless the server names a time. */
  firstWaitMs: number;
  /** The waits to use when the server limits requests without naming a time. These retries do not count as attempts. */
  quotaWaitsMs?: readonly number[];
  /** A request fails at once if the server asks for a longer wait. */
  longestWaitMs: number;
  /** An unreachable or silent server is not retried once this much time has passed. */
  patienceMs: number;
}

/** The policy for a request that a user is waiting for. */
export const QUICK_RETRIES: RetryPolicy = {
  attempts: 3,
  firstWaitMs: 200,
  longestWaitMs: 2_000,
  patienceMs: 2_000,
};

/** A malformed reply was still paid for, and the next is likely to be the same, so there is only one retry. */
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
      const requestedWaitMs = error.reply.retryAfterMs;
      if (requestedWaitMs !== undefined && requestedWaitMs > policy.longestWaitMs) {
        const hint = `It asks for a wait of ${duration(requestedWaitMs)}: try again then.`;
        throw new RemoteError("exhausted", error.message, hint, error.reply);
      }
      if (quotaWaits && error.kind === "throttled" && requestedWaitMs === undefined) {
        const next = quotaWaits.shift();
        if (next === undefined) throw new RemoteError("exhausted", error.message, error.hint, error.reply);
        await wait(next, signal);
        continue;
      }
      if (error.kind === "malformed") malformed++;
      const isDead =
        isRemoteFailure(error, "unreachable", "silent") && performance.now() - start > policy.patienceMs;
      if (isDead || ++failures >= policy.attempts || malformed >= MAX_MALFORMED) throw error;
      await wait(requestedWaitMs ?? backoffMs(failures, policy), signal);
    }
  }
}

/** Returns the backoff in milliseconds. The jitter keeps requests that failed together from retrying together. */
export function backoffMs(failures: number, { firstWaitMs }: RetryPolicy): number {
  return firstWaitMs * 2 ** (failures - 1) * (0.75 + Math.random() / 2);
}

function duration(ms: number): string {
  return ms < 120_000 ? plural(Math.ceil(ms / 1000), "second") : plural(Math.ceil(ms / 60_000), "minute");
}
