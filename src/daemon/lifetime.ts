import type { Health } from "./service-process.js";

export interface Vitals extends Omit<Health, "residentBytes"> {
  isReachable: boolean;
  /** Whether the package has been built again, replaced or removed. */
  isOutdated: boolean;
  missedChecks: number;
  /** The time since the last command. */
  idleMs: number;
}

const MAX_IDLE_MS = 30 * 60 * 1000;
const MAX_MISSED_CHECKS = 30;

/** Returns why a process that a command started should end now, if it should. The next command starts another. */
export function reasonToEnd(vitals: Vitals): "unreachable" | "outdated" | "broken" | "idle" | undefined {
  if (!vitals.isReachable) return "unreachable";
  if (vitals.isOutdated) return "outdated";
  if (vitals.missedChecks >= MAX_MISSED_CHECKS) return "broken";
  if (vitals.isBusy || vitals.idleMs === 0) return undefined;
  // The process fell back to a temporary home. A new one would try the real home, which may have room by now.
  if (vitals.hasLostHome) return "broken";
  return vitals.idleMs >= MAX_IDLE_MS ? "idle" : undefined;
}
