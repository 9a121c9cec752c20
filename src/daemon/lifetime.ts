import type { Health } from "./service-process.js";

export interface Vitals extends Omit<Health, "residentBytes"> {
  isReachable: boolean;
  /** Whether the package has been built again, replaced or removed. */
  isOutdated: boolean;
  missedChecks: number;
  /** Since the last command. */
  idleMs: number;
}

const MAX_IDLE_MS = 30 * 60 * 1000;
const MAX_MISSED_CHECKS = 30;

/** Why a process that a command started should end now. Ending loses nothing: the next command starts another. */
export function reasonToEnd(vitals: Vitals): "unreachable" | "outdated" | "broken" | "idle" | undefined {
  if (!vitals.isReachable) return "unreachable";
  if (vitals.isOutdated) return "outdated";
  if (vitals.missedChecks >= MAX_MISSED_CHECKS) return "broken";
  if (vitals.isBusy || vitals.idleMs === 0) return undefined;
  // A command alone would try the real home again, which may have room by now.
  if (vitals.hasLostHome) return "broken";
  return vitals.idleMs >= MAX_IDLE_MS ? "idle" : undefined;
}
