import { expect, test } from "vitest";
import { postJson } from "../../src/remote/http.js";
import { RemoteError } from "../../src/remote/remote-error.js";
import { withRetries } from "../../src/remote/retry.js";
import { geminiThrottle } from "../support/stand-ins/embedders.js";
import { type Fault, failure, standIn } from "../support/stand-ins/server.js";
import { endpointAt, failureOf, skipWaits } from "./support.js";

const policy = { attempts: 3, firstWaitMs: 1000, longestWaitMs: 60_000, patienceMs: 60_000 };
const throttle = (headers: Record<string, string>) => ({ status: 429, headers });

async function after(...faults: Fault[]) {
  const waits = skipWaits();
  const server = await standIn(() => ({ body: [] }));
  server.next(...faults);
  const post = () => postJson(endpointAt(server.url), 1, 60_000, undefined);
  const outcome = await withRetries(policy, undefined, post).catch((error) => error);
  return { outcome, waits };
}

test.each([
  [throttle({ "retry-after": "7" }), 7000],
  [throttle({ "retry-after": "7", "retry-after-ms": "6500" }), 6500],
  [
    throttle({ "retry-after": "Mon, 01 Jan 2001 00:00:30 GMT", date: "Mon, 01 Jan 2001 00:00:00 GMT" }),
    30_000,
  ],
  [throttle({ "retry-after": "Mon, 01 Jan 2001 00:00:30 GMT" }), 0],
  [geminiThrottle("34.07s"), 34_070],
])("waits as %j asks", async (fault, ms) => {
  expect(await after(fault)).toEqual({ outcome: [], waits: [ms] });
});

test("backs off without a usable hint, and gives up", async () => {
  const { outcome, waits } = await after(throttle({ "retry-after": "-1" }), "drop", 503);
  expect(outcome.message).toContain("HTTP 503");
  expect(waits.map((ms) => Math.round(ms / 1000 + 0.01))).toEqual([1, expect.toBeOneOf([2, 3])]);
});

test.each([
  [throttle({ "retry-after": "3600" }), "60 minutes"],
  [geminiThrottle("1s", "EmbedContentRequestsPerDayPerProject"), "quota"],
  [failure(429, "Pay up.", { code: "insufficient_quota" }), "quota"],
  [401, "key"],
])("stops at once on %j", async (fault, hint) => {
  expect(await after(fault)).toMatchObject({ outcome: { hint: expect.stringContaining(hint) }, waits: [] });
});

test("a silent server is not tried again once patience is over", async () => {
  const waits = skipWaits();
  const silence = () => Promise.reject(new RemoteError("silent", "", ""));
  await failureOf(withRetries({ ...policy, patienceMs: -1 }, undefined, silence));
  expect(waits).toEqual([]);
});

test("an abort ends a wait", async () => {
  const controller = new AbortController();
  const retried = withRetries(policy, controller.signal, () => {
    setImmediate(() => controller.abort("enough"));
    throw new RemoteError("throttled", "", "", { retryAfterMs: 60_000 });
  });
  await expect(retried).rejects.toBe("enough");
});
