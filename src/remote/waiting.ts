import { setTimeout as delay } from "node:timers/promises";
import { describeEndpoint, type Endpoint } from "./endpoint.js";
import { RemoteError } from "./remote-error.js";

/** Sleeps. An abort rejects with the signal's own reason, rather than Node's `AbortError`. */
export async function wait(ms: number, signal: AbortSignal | undefined): Promise<void> {
  try {
    await delay(ms, undefined, { signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

/**
 * Runs `action` with a signal that follows `outer`, and that also aborts after `ms` unless the deadline is cancelled.
 */
export async function withDeadline<T>(
  endpoint: Endpoint,
  ms: number,
  outer: AbortSignal | undefined,
  action: (signal: AbortSignal, cancelDeadline: () => void) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const inner = new AbortController();
  const follow = (): void => inner.abort(outer?.reason);
  const timer = setTimeout(() => {
    const message = `${describeEndpoint(endpoint)} did not answer within ${ms / 1000} s.`;
    inner.abort(new RemoteError("silent", message, `Check the network. ${endpoint.hints.address}`));
  }, ms);
  outer?.addEventListener("abort", follow);
  try {
    return await action(inner.signal, () => clearTimeout(timer));
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", follow);
  }
}
