import { isChunkOfType } from "../../core/chunk-type.js";
import { type FromFolder, relativePath } from "../../core/current-folder.js";
import type { CorpusFile } from "../../core/files.js";
import type { Notice, Remedy } from "../../core/notice.js";
import type { ChunkType } from "../../core/outline.js";
import { baseName, extensionOf, folderOf, isWithin } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { ownPath } from "../../core/team-paths.js";
import { folderSpeltLike, withFoldersAbove } from "../../pack/select/spelling.js";
import type { Choice } from "../../rank/shortlist.js";
import { shownPath } from "../../text/shown-path.js";
import { listSome, nearest } from "../../text/wording.js";

/** A result passes each list that is not empty, by any one of its entries. */
export interface Filters {
  fileTypes: readonly string[];
  /** Folders, relative to the root. */
  directories: readonly string[];
  chunkTypes: readonly ChunkType[];
}

type FileTest = (file: CorpusFile) => boolean;

const TYPES_LISTED = 10;

/** Returns the files that pass the filters, and warns about each filter that matches no file. */
export function filterFiles(files: readonly CorpusFile[], filters: Filters, run: Run): readonly CorpusFile[] {
  const types = filters.fileTypes.map((type) => {
    const test = isOfType(type);
    if (!files.some(test)) run.warn(unknownType(type, files));
    return test;
  });
  const folders = filters.directories.map((typed) => {
    const folder = folderSpeltLike(files, typed) ?? typed;
    const test: FileTest = ({ repo, path }) =>
      isWithin(path, folder) || (repo !== "" && isWithin(ownPath(path), folder));
    if (!files.some(test)) run.warn(emptyFolder(folder, files, run));
    return test;
  });
  const lists = [types, folders].filter((tests) => tests.length > 0);
  if (lists.length === 0) return files;
  const passed = files.filter((file) => lists.every((tests) => tests.some((test) => test(file))));
  if (
    passed.length === 0 &&
    lists.length === 2 &&
    lists.every((tests) => tests.some((test) => files.some(test)))
  )
    run.warn(emptyFilter("No file of those types is in those folders. Leave out one of the two filters."));
  return passed;
}

export function chunkFilter({ chunkTypes }: Filters): Choice["acceptsChunk"] {
  return chunkTypes.length > 0 ? (path, chunk): boolean => isChunkOfType(path, chunk, chunkTypes) : undefined;
}

/** Normalises a file type, so that `ts`, `.ts` and `*.ts` are the same. */
export function endingOf(type: string): string {
  return type
    .trim()
    .toLowerCase()
    .replace(/^\*?\./, "");
}

/** Matches files by extension, by language or by their whole name. */
function isOfType(type: string): FileTest {
  const given = type.trim().toLowerCase();
  const ending = `.${endingOf(type)}`;
  return ({ path, language }) => {
    const name = baseName(path).toLowerCase();
    return name.endsWith(ending) || language === given || name === given;
  };
}

function emptyFilter(message: string, remedy: Remedy = { action: "clear_filters" }): Notice {
  return { code: "empty_filter", message, remedy };
}

function unknownType(type: string, files: readonly CorpusFile[]): Notice {
  const counts = new Map<string, number>();
  for (const { path } of files) {
    const extension = extensionOf(path).slice(1);
    if (extension) counts.set(extension, (counts.get(extension) ?? 0) + 1);
  }
  const common = [...counts].sort((a, b) => b[1] - a[1]).map(([extension]) => extension);
  // Short endings are all a letter or two apart, so only a language's name is worth a guess.
  const guess = type.length > 3 && nearest(type, new Set(files.map(({ language }) => language)));
  const fact = `No file has the type ${JSON.stringify(type)}.`;
  return guess
    ? emptyFilter(`${fact} Did you mean ${guess}?`, { action: "use_type", value: guess })
    : emptyFilter(`${fact} The types here are: ${listSome(common, TYPES_LISTED) || "none"}.`);
}

function emptyFolder(folder: string, files: readonly CorpusFile[], place: FromFolder): Notice {
  const folders = withFoldersAbove(files.map(({ path }) => folderOf(path)));
  const guess =
    [...folders].find((each) => `/${each}`.endsWith(`/${relativePath(place, folder)}`)) ??
    nearest(folder, folders);
  const fact = `There is no file to search in ${shownPath(place, folder)}.`;
  const advice = "`repobrief tree` lists the folders, and `tree --why PATH` says why one is out.";
  if (!guess) return emptyFilter(fact, { action: "clear_filters", advice });
  const value = shownPath(place, guess);
  return emptyFilter(`${fact} Did you mean ${value}?`, { action: "use_folder", value });
}
