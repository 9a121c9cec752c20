import { setTimeout as delay } from "node:timers/promises";
import { type Endpoint, subject } from "./endpoint.js";
import { RemoteError } from "./remote-error.js";

/** An abort rejects with the signal's own reason, as everywhere else. */
export async function wait(ms: number, signal: AbortSignal | undefined): Promise<void> {
  try {
    await delay(ms, undefined, { signal });
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

/** Gives `action` a signal that follows `outer`, and that also aborts after `ms` unless `arrived` is called. */
export async function within<T>(
  endpoint: Endpoint,
  ms: number,
  outer: AbortSignal | undefined,
  action: (signal: AbortSignal, arrived: () => void) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const inner = new AbortController();
  const follow = (): void => inner.abort(outer?.reason);
  const timer = setTimeout(() => {
    const message = `${subject(endpoint)} did not answer within ${ms / 1000} s.`;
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
