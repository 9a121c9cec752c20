import type { Change } from "../core/activity.js";

/** The latest commits that lead to a snapshot, without merges. */
export class History {
  /** Newest first. */
  constructor(readonly changes: readonly Change[]) {}
}
