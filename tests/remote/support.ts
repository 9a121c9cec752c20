import { onTestFinished, vi } from "vitest";
import type { Endpoint } from "../../src/remote/endpoint.js";
import * as waiting from "../../src/remote/waiting.js";

export function endpointAt(url: string, key?: string): Endpoint {
  const hints = { key: "Check the key.", address: "Check the address." };
  return { name: "The server", url: new URL(url), key: key ? { value: key } : undefined, hints };
}

/** Lists the waits between attempts instead of sitting through them. */
export function skipWaits() {
  const waits: number[] = [];
  const spy = vi.spyOn(waiting, "wait").mockImplementation(async (ms) => void waits.push(ms));
  onTestFinished(() => spy.mockRestore());
  return waits;
}

/** Lists the time limits that are set, and makes each run out almost at once. */
export function shortenTimeLimits() {
  const limits: number[] = [];
  const { withDeadline } = waiting;
  const spy = vi.spyOn(waiting, "withDeadline").mockImplementation((endpoint, ms, signal, action) => {
    limits.push(ms);
    return withDeadline(endpoint, 50, signal, action);
  });
  onTestFinished(() => spy.mockRestore());
  return limits;
}

export function failureOf(promise: Promise<unknown>) {
  return promise.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );
}
