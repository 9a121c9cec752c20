import { distance } from "fastest-levenshtein";

export function formatNumber(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatBytes(bytes: number): string {
  if (bytes >= 1024 ** 3) return `${(bytes / 1024 ** 3).toFixed(1)} GB`;
  return bytes < 1024 * 1024 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 1024 / 1024).toFixed(1)} MB`;
}

/** Formats a count with its noun, as in `1 file` and `1,200 files`. */
export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Lists at most `limit` items, as in `a, b, c and 4 more`. */
export function listSome(items: readonly string[], limit: number): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length > limit ? `${shown} and ${formatNumber(items.length - limit)} more` : shown;
}

/** The choice that `input` is most likely a misspelling of, if any is near enough. */
export function nearest(input: string, choices: Iterable<string>): string | undefined {
  const wanted = input.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(wanted.length / 2, Math.max(2, wanted.length * 0.4)) + 0.1;
  for (const choice of choices) {
    if (Math.abs(choice.length - wanted.length) >= bestDistance) continue;
    const found = distance(wanted, choice.toLowerCase());
    if (found < bestDistance) [best, bestDistance] = [choice, found];
  }
  return best;
}

/** Characters that move a terminal's cursor, end a line or reverse the text after them. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function escapeControls(text: string): string {
  return text.replace(CONTROL, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Makes a path safe to print on one line of a terminal, by JSON-quoting it if it has control characters. */
export function printablePath(path: string): string {
  return path.search(CONTROL) < 0 ? path : escapeControls(JSON.stringify(path));
}
