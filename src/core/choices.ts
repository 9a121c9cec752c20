// The web page imports this too, so it needs nothing of Node.

export const MODES = ["auto", "full", "map", "off"] as const;

/** `auto` leaves a file to the task, and `map` shows its signatures only. */
export type Mode = (typeof MODES)[number];

/** How to treat a file, or all that is in a folder. The deepest choice over a file holds. */
export interface Choice {
  /** Empty for the whole workspace. With `full`, it may also be a part of a file. */
  path: string;
  mode: Mode;
}

/** A list of choices that is saved under a name. */
export interface SavedSelection {
  name: string;
  choices: Choice[];
  updatedAt: number;
}

export function formatChoice({ path, mode }: Choice): string {
  return `${path || "."}=${mode}`;
}

/** Reads `PATH=MODE`. Undefined if it is not that. */
export function parseChoice(text: string): Choice | undefined {
  const at = text.lastIndexOf("=");
  const [path, mode] = [text.slice(0, at), MODES.find((each) => each === text.slice(at + 1))];
  return at > 0 && mode ? { path: path === "." ? "" : path, mode } : undefined;
}
