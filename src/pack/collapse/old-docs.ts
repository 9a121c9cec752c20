import { required } from "../../core/collections.js";
import type { FileId } from "../../core/files.js";
import { type PathIndex, pathPostings } from "../../snapshot/path-index.js";

const SNAPSHOTS = /(^|[/_])versioned_(docs|sidebars)\//;
const DOCS = /(^|\/)(docs?|documentation)\//i;
/** A bare number is more often a year or a chapter. */
const VERSION = /\/(?:(?:v|version-)(\d[\d.x]{0,12})|(\d{1,3}\.[\d.x]{1,10}))\//;

/** A folder of documents for one release, such as `docs/v2/`. */
interface VersionFolder {
  /** The folder's path, with a trailing slash. */
  prefix: string;
  parent: string;
  version: string;
}

function versionFolderOf(path: string): VersionFolder | undefined {
  const match = VERSION.exec(path);
  const parent = match && path.slice(0, match.index + 1);
  if (!parent || !DOCS.test(parent)) return undefined;
  return { prefix: parent + match[0].slice(1), parent, version: match[1] ?? match[2] ?? "" };
}

const DOC_KINDS = pathPostings("doc kind", (path) => {
  if (SNAPSHOTS.test(path)) return versionFolderOf(path) ? ["snapshot", "versioned"] : ["snapshot"];
  return versionFolderOf(path) ? ["versioned"] : [];
});

/** Finds the documentation of earlier releases, such as `docs/v1` when `docs/v2` exists. */
export function findOldDocs(index: PathIndex): FileId[] {
  const folders: (VersionFolder & { ids: FileId[] })[] = [];
  for (const id of index.filesWith(DOC_KINDS, "versioned")) {
    const [path, last] = [index.paths[id] as string, folders.at(-1)];
    if (last && path.startsWith(last.prefix)) last.ids.push(id);
    else folders.push({ ...required(versionFolderOf(path), "a version"), ids: [id] });
  }
  const newest = new Map<string, string>();
  for (const { parent, version } of folders)
    if (version.localeCompare(newest.get(parent) ?? "", "en", { numeric: true }) > 0)
      newest.set(parent, version);
  const outdated = folders.filter(({ parent, version }) => version !== newest.get(parent));
  return [...index.filesWith(DOC_KINDS, "snapshot"), ...outdated.flatMap(({ ids }) => ids)];
}
