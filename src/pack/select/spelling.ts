import type { CorpusFile } from "../../core/files.js";
import { findPath, rangeBelow } from "../../core/lists.js";
import { depthOf, folderOf } from "../../core/paths.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { pathPostings } from "../../snapshot/path-index.js";
import { foldPath } from "../../text/fold-path.js";

/** Windows and macOS take names that differ only in case, or in how an accent is encoded, as one. */
const fold = (path: string): string => foldPath(path, true);

const BY_FOLDED_PATH = pathPostings("folded path", (path) => [fold(path)]);

/** The file of that very path or, failing that, the only one that has it in another case. */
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

/** The same for a folder, as the files spell it. */
export function folderSpeltLike(files: readonly CorpusFile[], folder: string): string | undefined {
  const [start, end] = rangeBelow(files, folder);
  if (start < end) return folder;
  const [prefix, depth] = [`${fold(folder)}/`, depthOf(folder)];
  const inside = files.filter(({ path }) => fold(path).startsWith(prefix));
  const [spelling, rival] = new Set(inside.map(({ path }) => path.split("/", depth).join("/")));
  return rival === undefined ? spelling : undefined;
}

/** These paths and all the folders above them, to look for a misspelt one among. */
export function withFoldersAbove(paths: readonly string[]): Set<string> {
  const all = new Set<string>();
  for (const path of paths)
    for (let each = path; each !== "" && !all.has(each); each = folderOf(each)) all.add(each);
  return all;
}
