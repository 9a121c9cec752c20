import { indexesWhere } from "../../core/columns.js";
import type { CorpusFile } from "../../core/files.js";

const SNAPSHOTS = /(^|[/_])versioned_(docs|sidebars)\//;
const DOCS = /(^|\/)(docs?|documentation)\//i;
/** A bare number is more often a year or a chapter. */
const VERSION = /\/(?:(?:v|version-)(\d[\d.x]{0,12})|(\d{1,3}\.[\d.x]{1,10}))\//;

const byVersion = new Intl.Collator("en", { numeric: true }).compare;

function versionOf(path: string): { parent: string; version: string } | undefined {
  const match = VERSION.exec(path);
  const parent = match && path.slice(0, match.index + 1);
  return parent && DOCS.test(parent) ? { parent, version: match[1] ?? match[2] ?? "" } : undefined;
}

/** Tells the copies of the docs that are kept for earlier releases: of `docs/v1` and `docs/v2`, the first. */
export function isOldDoc(path: string, newest: ReadonlyMap<string, string>): boolean {
  const found = versionOf(path);
  return SNAPSHOTS.test(path) || (found !== undefined && found.version !== newest.get(found.parent));
}

/** By the folder that holds the versions. */
export function newestVersions(files: readonly CorpusFile[]): Map<string, string> {
  const newest = new Map<string, string>();
  const versioned = indexesWhere(files, "versioned docs", (path) => versionOf(path) !== undefined);
  for (const { parent, version } of versioned.flatMap((index) => versionOf(files[index]?.path ?? "") ?? []))
    if (byVersion(version, newest.get(parent) ?? "") > 0) newest.set(parent, version);
  return newest;
}
