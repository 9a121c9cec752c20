import { History } from "../snapshot/history.js";
import { gitNotesOf } from "../store/git-notes.js";
import { readChanges } from "../workspace/activity.js";
import type { FileSet } from "../workspace/file-set.js";
import type { Resources } from "./resources.js";

/** Empty outside git. */
export async function loadHistory(files: FileSet, { store, git, memory, run }: Resources): Promise<History> {
  return new History(await readChanges(files, { git, notes: gitNotesOf(store), memory, run }));
}
