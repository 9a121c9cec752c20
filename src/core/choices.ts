// The web page imports this file too, so it must not import Node modules.

import { ANCHOR } from "./anchors.js";

export const MODES = ["auto", "full", "map", "off"] as const;

/** `auto` lets the task decide about a file, and `map` shows only its signatures. */
export type Mode = (typeof MODES)[number];

/** How to treat a file or a folder's contents. If several choices cover a file, the deepest applies. */
export interface Choice {
  /** The path is empty for the whole workspace. In `full` mode it may also name a part of a file. */
  path: string;
  mode: Mode;
  /** For a range of lines, the hashes that find the range again after edits. */
  anchor?: string;
}

/** A list of choices that is saved under a name. */
export interface SavedSelection {
  name: string;
  choices: Choice[];
  updatedAt: number;
}

export function formatChoice({ path, mode, anchor }: Choice): string {
  return `${path || "."}=${mode}${anchor ? `@${anchor}` : ""}`;
}

/** Parses `PATH=MODE` or `PATH=MODE@ANCHOR`. Returns undefined for any other text. */
export function parseChoice(text: string): Choice | undefined {
  const [, path, name, anchor] = /^(.+)=(\w+)(?:@([^=]*))?$/s.exec(text) ?? [];
  const mode = MODES.find((each) => each === name);
  if (!path || !mode || (anchor !== undefined && !ANCHOR.test(anchor))) return undefined;
  return { path: path === "." ? "" : path, mode, ...(anchor && { anchor }) };
}
