import type { Dirent } from "node:fs";
import { type Stamp, UNTRUSTED } from "./stamps.js";

/** A folder that a scan has entered. */
export interface ListedFolder {
  readonly path: string;
  /** Every entry that the rules have judged, as a letter for its type and its name. Slashes part them. */
  readonly entries: string;
  /** A stamp at which the folder had exactly these entries. */
  stamp: Stamp;
}

const NO_STAMP: Stamp = { mtimeMs: 0, ctimeMs: 0, ino: UNTRUSTED };

export function describeEntries(entries: readonly Dirent[]): string {
  return entries.map((entry) => typeOf(entry) + entry.name).join("/");
}

/** The folder after only these names were judged again. `found` has those of them that exist. */
export function withEntries(
  { path, entries }: ListedFolder,
  names: ReadonlySet<string>,
  found: readonly Dirent[],
): ListedFolder {
  const kept = entries.split("/").filter((entry) => !names.has(entry.slice(1)));
  return { path, entries: [...kept, describeEntries(found)].filter(Boolean).join("/"), stamp: NO_STAMP };
}

/** The names that have come, gone or changed their type. */
export function namesDiffering(before: string, after: string): string[] {
  if (before === after) return [];
  const lacking = (some: string, others: string): string[] => {
    const known = new Set(others.split("/"));
    return some.split("/").flatMap((entry) => (entry === "" || known.has(entry) ? [] : entry.slice(1)));
  };
  return [...lacking(before, after), ...lacking(after, before)];
}

function typeOf(entry: Dirent): string {
  if (entry.isFile()) return "f";
  return entry.isDirectory() ? "d" : entry.isSymbolicLink() ? "l" : "o";
}
