import type { Health } from "./threaded-service.js";

export interface Vitals extends Health {
  isReachable: boolean;
  /** Whether the package has been built again, replaced or removed. */
  isOutdated: boolean;
  missedChecks: number;
  /** Since the last command. */
  idleMs: number;
  residentBytes: number;
}

const MAX_IDLE_MS = 30 * 60 * 1000;
const MAX_MISSED_CHECKS = 30;
const MAX_RESTING_BYTES = 100e6;
/** Freed memory takes a moment to reach the system, and a check may be older than the last command. */
const SETTLE_MS = 5000;

/** Why a process that a command started should end now. Ending loses nothing: the next command starts another. */
export function reasonToEnd(
  vitals: Vitals,
): "unreachable" | "outdated" | "broken" | "idle" | "large" | undefined {
  if (!vitals.isReachable) return "unreachable";
  if (vitals.isOutdated) return "outdated";
  if (vitals.missedChecks >= MAX_MISSED_CHECKS) return "broken";
  if (vitals.isBusy || vitals.idleMs === 0) return undefined;
  // A command alone would try the real home again, which may have room by now.
  if (vitals.hasLostHome) return "broken";
  if (vitals.idleMs >= MAX_IDLE_MS) return "idle";
  // No allocator gives everything back, but a process that ends does.
  return vitals.isResting && vitals.idleMs >= SETTLE_MS && vitals.residentBytes >= MAX_RESTING_BYTES
    ? "large"
    : undefined;
}
