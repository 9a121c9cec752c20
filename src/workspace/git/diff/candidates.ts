import type { Steps } from "../../../core/steps.js";
import { MAX_FILE_BYTES } from "../../file-bytes.js";
import type { TreeRecord, WorkingTree } from "../../working-tree.js";
import type { GitIndex } from "../git-index.js";
import { git } from "../run-git.js";

/** What a scan already knows, so that a diff need not look at every file again. */
export interface ScannedTree {
  tree: WorkingTree;
  index: GitIndex;
  /** The tree's files that are untracked, staged or edited, according to `index`. */
  uncommitted: ReadonlySet<string>;
}

/** Git matches every pathspec against every entry, and a command line has a limit. */
const MAX_PATHSPECS = { count: 100, length: 16_000 };

/** Returns the rows of git's index whose working files may have changed. */
export function suspectRows(
  index: GitIndex,
  scanned: ScannedTree | undefined,
  trustsModes: boolean,
): number[] {
  const { paths } = index;
  if (!scanned) return paths.map((_, row) => row);
  const { tree, uncommitted } = scanned;
  const { records } = tree;
  const isClean = new Uint8Array(paths.length);
  for (let at = 0, row = -1; at < records.length; at++) {
    const { path, target, size, isExecutable } = records[at] as TreeRecord;
    row = paths[row + 1] === path ? row + 1 : index.rowOf(path);
    if (row < 0 || target !== undefined || size > MAX_FILE_BYTES) continue;
    if (index.hasFileMode(row, isExecutable) || (!trustsModes && index.hasFileMode(row, !isExecutable)))
      isClean[row] = 1;
  }
  for (const path of uncommitted) isClean[index.rowOf(path)] = 0;
  const rows: number[] = [];
  for (let row = isClean.indexOf(0); row >= 0; row = isClean.indexOf(0, row + 1)) rows.push(row);
  return rows;
}

/**
 * Lists the files that git neither tracks nor ignores. A nested repository ends in a slash. Git decides,
 * because its rules differ from ours, but it looks only where the scan found something untracked.
 */
export function* untrackedPaths(root: string, scanned: ScannedTree | undefined): Steps<string[]> {
  const places = scanned && untrackedPlaces(scanned);
  if (places?.length === 0) return [];
  const specs = (places ?? []).map((path) => `:(literal)${path}`);
  const areFew = specs.length <= MAX_PATHSPECS.count && specs.join(" ").length <= MAX_PATHSPECS.length;
  // A name that is not UTF-8 cannot be passed back to git.
  const limit = areFew && !specs.some((spec) => spec.includes("\ufffd")) ? specs : [];
  const listing = yield* git(root, ["ls-files", "--others", "--exclude-standard", "-z", "--", ...limit]);
  return listing.split("\0").slice(0, -1);
}

/** The outermost files and folders that may be untracked or hold something untracked. */
function untrackedPlaces({ tree, index, uncommitted }: ScannedTree): string[] {
  const { hidden, skipped, links } = tree.entries;
  const places = new Set<string>();
  for (const path of [...uncommitted, ...[...hidden, ...skipped, ...links].map((each) => each.path)]) {
    if (path === ".git" || index.rowOf(path) >= 0) continue;
    let end = path.indexOf("/");
    while (end >= 0 && index.hasFolder(path.slice(0, end))) end = path.indexOf("/", end + 1);
    const place = end < 0 ? path : path.slice(0, end);
    if (!index.columns.submodules.includes(place)) places.add(place);
  }
  return [...places];
}
