import type { Mode } from "../../src/core/choices.js";
import { escapeControls, plural } from "../../src/text/wording.js";
import { isBelow, isPinned, withMode, without, withPinned } from "./choices.js";
import { choose, undo } from "./draft.js";
import { announce } from "./news.js";
import { currentRoute } from "./route.js";

/** Sets a path's mode. The choices below the path are removed, and since they may be out of sight, the user is told. */
export function setMode(path: string, mode: Mode): void {
  const dropped = currentRoute().choices.filter((choice) => isBelow(choice, path)).length;
  choose((choices) => withMode(choices, path, mode));
  const text = `That replaced ${plural(dropped, "choice")} within ${escapeControls(path) || "the workspace"}.`;
  if (dropped > 0) announce(text, { label: "Undo", act: undo });
}

export function togglePinned(target: string): void {
  choose((choices) => (isPinned(choices, target) ? without : withPinned)(choices, target));
}

export function remove(path: string): void {
  choose((choices) => without(choices, path));
}
