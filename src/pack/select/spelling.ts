import type { CorpusFile } from "../../core/files.js";
import { findPath, rangeBelow } from "../../core/lists.js";
import { depthOf, folderOf } from "../../core/paths.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { pathPostings } from "../../snapshot/path-index.js";
import { foldPath } from "../../text/fold-path.js";

/** Windows and macOS treat names as equal if they differ only in case or in the encoding of an accent. */
const fold = (path: string): string => foldPath(path, true);

const BY_FOLDED_PATH = pathPostings("folded path", (path) => [fold(path)]);

/** Finds the file with exactly this path or, failing that, the only file whose path differs just in case. */
export function fileSpeltLike(
  among: FileTable | readonly CorpusFile[],
  path: string,
): CorpusFile | undefined {
  const exact = findPath("files" in among ? among.files : among, path);
  if (exact) return exact;
  const folded = fold(path);
  const [file, rival] =
    "files" in among
      ? among.find(BY_FOLDED_PATH, folded)
      : among.filter((each) => fold(each.path) === folded);
  return rival ? undefined : file;
}

/** Like `fileSpeltLike`, for a folder. Returns the folder's actual spelling. */
export function folderSpeltLike(files: readonly CorpusFile[], folder: string): string | undefined {
  const [start, end] = rangeBelow(files, folder);
  if (start < end) return folder;
  const [prefix, depth] = [`${fold(folder)}/`, depthOf(folder)];
  const inside = files.filter(({ path }) => fold(path).startsWith(prefix));
  const [spelling, rival] = new Set(inside.map(({ path }) => path.split("/", depth).join("/")));
  return rival === undefined ? spelling : undefined;
}

/** Returns these paths and all folders above them, as candidates for a misspelt path. */
export function withFoldersAbove(paths: readonly string[]): Set<string> {
  const all = new Set<string>();
  for (const path of paths)
    for (let each = path; each !== "" && !all.has(each); each = folderOf(each)) all.add(each);
  return all;
}
