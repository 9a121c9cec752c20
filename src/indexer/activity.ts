import type { Activity } from "../core/activity.js";
import type { FileRef } from "../core/files.js";
import { readActivity } from "../workspace/activity.js";
import type { FileSet } from "../workspace/file-set.js";
import type { Resources } from "./resources.js";

/** What has lately happened to these files. `chosen` are sorted by path. */
export function loadActivity(
  files: FileSet,
  chosen: readonly FileRef[],
  { store, git, run }: Resources,
): Promise<Activity> {
  return readActivity(files, chosen, { git, now: store.clock.now(), run });
}
