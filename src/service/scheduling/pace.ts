import { setImmediate, setTimeout } from "node:timers/promises";
import { Mutex } from "../../core/mutex.js";
import type { Pace } from "../../core/run.js";

/** What one job may spend on standing aside, so that a steady stream of requests cannot starve it. */
const PATIENCE_MS = 1000;
const LOOK_MS = 2;

/** For a job in the background. It stands aside for requests, unless one may be waiting for what the job holds. */
export function backgroundPace(hasRequests: () => boolean, awaitFirstAnswer: () => Promise<void>): Pace {
  let waitedMs = 0;
  return {
    sliceMs: 1,
    async giveWay(): Promise<void> {
      await setImmediate();
      await awaitFirstAnswer();
      while (hasRequests() && Mutex.waiters === 0 && waitedMs < PATIENCE_MS) {
        const start = performance.now();
        await setTimeout(LOOK_MS);
        waitedMs += performance.now() - start;
      }
    },
  };
}
