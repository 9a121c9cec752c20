import type { Choice, Mode } from "../../src/core/choices.js";

export const MODE_LABELS: Readonly<Record<Mode, string>> = {
  auto: "Automatic",
  full: "Full",
  map: "Code map",
  off: "Off",
};

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Returns the mode of the deepest choice at or above the path. */
export function modeAt(choices: readonly Choice[], path: string): Mode {
  const own = choices.findLast((choice) => choice.path === path);
  return own?.mode ?? (path === "" ? "auto" : modeAt(choices, parentOf(path)));
}

/** Whether a choice lies inside the folder `whole`, or is a part of the file `whole`. */
export function isBelow({ path, mode }: Choice, whole: string): boolean {
  const rest = path.startsWith(whole) ? path.slice(whole.length) : "";
  if (whole === "" || rest.startsWith("/")) return rest !== "";
  // A symbol's name may be any text, but `C#/a.cs` is not a part of `C`.
  return mode === "full" && /^([#:][^/]|\(\d[\d, ]*\)$)/.test(rest);
}

/** Sets a path's mode. That applies to everything inside the path, so the choices below it are removed. */
export function withMode(choices: readonly Choice[], path: string, mode: Mode): Choice[] {
  const rest = choices.filter((choice) => choice.path !== path && !isBelow(choice, path));
  return modeAt(rest, path) === mode ? rest : [...rest, { path, mode }];
}

export function without(choices: readonly Choice[], path: string): Choice[] {
  return choices.filter((choice) => choice.path !== path);
}

/**
 * Adds the target even if a folder above it is `full`, because a target named directly has priority when the budget is
 * short.
 */
export function withPinned(choices: readonly Choice[], target: string): Choice[] {
  return [...without(choices, target), { path: target, mode: "full" }];
}

export function isPinned(choices: readonly Choice[], target: string): boolean {
  return choices.some(({ path, mode }) => path === target && mode === "full");
}
