import { expect, test } from "vitest";
import { reasonToEnd } from "../../src/daemon/lifetime.js";

const MINUTE = 60_000;
const HEALTHY = {
  ...{ isReachable: true, isOutdated: false, isBusy: false, hasLostHome: false },
  ...{ missedChecks: 0, idleMs: MINUTE },
};

test.each([
  [{}, undefined],
  [{ idleMs: 30 * MINUTE }, "idle"],
  [{ idleMs: 30 * MINUTE, isBusy: true }, undefined],
  [{ hasLostHome: true }, "broken"],
  [{ missedChecks: 30, isBusy: true }, "broken"],
])("with %o the reason to end is %s", (vitals, reason) => {
  expect(reasonToEnd({ ...HEALTHY, ...vitals })).toBe(reason);
});
