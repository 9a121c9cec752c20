import { formatNumber } from "../../src/text/wording.js";

export { escapeControls, formatNumber, plural } from "../../src/text/wording.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** Formats a count as `950`, `1.2k` or `34M`. */
export function compact(count: number): string {
  return COMPACT.format(count).replace("K", "k");
}

export function percent(share: number): string {
  // The share is rounded down, so that 100% means all.
  return `${Math.floor(share * 100)}%`;
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${formatNumber(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function formatAge(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
