import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { DebouncedJob } from "../../src/service/scheduling/debounced-job.js";

test("a job that is cancelled while it runs is finished only when that run ends", async () => {
  let endRun: (() => void) | undefined;
  const job = new DebouncedJob({ quietMs: 1, mostMs: 10 }, () => new Promise((end) => (endRun = end)));
  job.ask();
  await vi.waitUntil(() => endRun);
  job.cancel();
  const onFinished = vi.fn();
  const finished = job.finished().then(onFinished);
  await setImmediate();
  expect([job.isBusy, onFinished.mock.calls.length]).toEqual([true, 0]);
  endRun?.();
  await finished;
  expect(job.isBusy).toBe(false);
});
