import type { UnsavedTexts } from "../workspace/unsaved.js";

/** What an editor last said of a workspace. */
export interface EditorState {
  /** From the root. That with the cursor ends in `:LINE`. */
  openFiles: readonly string[];
  unsaved: UnsavedTexts;
}
