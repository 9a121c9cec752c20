import { expect, test } from "vitest";
import { reasonToEnd } from "../../src/daemon/lifetime.js";

const MINUTE = 60_000;
const HEALTHY = {
  ...{ isReachable: true, isOutdated: false, isBusy: false, isResting: false, hasLostHome: false },
  ...{ missedChecks: 0, idleMs: MINUTE, residentBytes: 200e6 },
};

test.each([
  [{}, undefined],
  [{ idleMs: 30 * MINUTE }, "idle"],
  [{ idleMs: 30 * MINUTE, isBusy: true }, undefined],
  [{ isResting: true, idleMs: 3 * MINUTE }, "large"],
  [{ isResting: true, idleMs: 3 * MINUTE, residentBytes: 90e6 }, undefined],
  [{ isResting: true, idleMs: 0 }, undefined],
  [{ hasLostHome: true }, "broken"],
  [{ missedChecks: 30, isBusy: true }, "broken"],
])("with %o the reason to end is %s", (vitals, reason) => {
  expect(reasonToEnd({ ...HEALTHY, ...vitals })).toBe(reason);
});
