import { plural } from "../text/wording.js";
import { isTrouble, RemoteError } from "./remote-error.js";
import { wait } from "./waiting.js";

export interface RetryPolicy {
  attempts: number;
  /** The wait doubles with each attempt, unless the server names a time. */
  firstWaitMs: number;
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

/** Retries `action` after transient failures. */
export async function withRetries<T>(
  policy: RetryPolicy,
  signal: AbortSignal | undefined,
  action: () => Promise<T>,
): Promise<T> {
  const start = performance.now();
  for (let attempt = 1; ; attempt++) {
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
      const isDead =
        isTrouble(error, "unreachable", "silent") && performance.now() - start > policy.patienceMs;
      if (isDead || attempt >= policy.attempts) throw error;
      await wait(asked ?? waitAfter(attempt, policy), signal);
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
