import type { CorpusFile, Skip } from "../../core/files.js";
import { isWithin } from "../../core/paths.js";
import { upwardsFrom } from "../../graph/locations.js";
import { looksLikeGlob, matchPattern } from "./patterns.js";
import { fileSpeltLike, folderSpeltLike } from "./spelling.js";

/** Returns the skips that an answer reports, limited to the current folder if the request is. */
export function skipsFor(skips: readonly Skip[], { keptTo = "" }: { keptTo?: string }): Skip[] {
  return skips.filter(({ path }) => isWithin(path, keptTo));
}

/** Returns the skips that lie within the targets. `files` are the files that the targets selected. */
export function skipsWithin(
  skips: readonly Skip[],
  targets: readonly string[],
  files: readonly CorpusFile[],
): Skip[] {
  if (targets.length === 0 || skips.length === 0) return [...skips];
  const [paths, matched] = [new Set<string>(), new Set<Skip>()];
  for (const target of targets.filter((each) => !fileSpeltLike(files, each))) {
    const folder = folderSpeltLike(files, target);
    paths.add(folder ?? target);
    if (folder === undefined && looksLikeGlob(target))
      for (const skip of matchPattern(skips, target)) matched.add(skip);
  }
  return skips.filter((skip) => matched.has(skip) || upwardsFrom(skip.path).some((path) => paths.has(path)));
}
