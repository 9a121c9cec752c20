import { groupBy } from "../../core/collections.js";
import type { CorpusFile, Skip } from "../../core/files.js";
import { byPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { shownPath } from "../../text/shown-path.js";
import { listSome } from "../../text/wording.js";
import { countFiles } from "../file-map.js";
import { mostImportantFiles } from "../plan/signatures.js";
import type { Collapser } from "./collapser.js";

/** Source code rarely has more bytes per token than this. */
export const MAX_BYTES_PER_TOKEN = 16;

/**
 * Reads the headers of the files that could be shown, whole or as signatures, and drops the collapsed files.
 */
export async function withoutCollapsed(
  collapser: Collapser,
  files: readonly CorpusFile[],
  tokens: number,
): Promise<CorpusFile[]> {
  let bytes = 0;
  for (const file of collapser.keep(files).sort((a, b) => a.size - b.size || byPath(a, b))) {
    if (bytes > tokens * MAX_BYTES_PER_TOKEN) break;
    if ((await collapser.inspect([file])).length > 0) bytes += file.size;
  }
  // Each round can bring in further files, to replace those that turn out to be generated.
  for (let round = 0, isSettled = false; round < 3 && !isSettled; round++) {
    const likely = mostImportantFiles(collapser.keep(files), tokens);
    isSettled = (await collapser.inspect(likely)).length === likely.length;
  }
  return collapser.keep(files);
}

/** Returns a count such as `12 generated files` for each reason. */
export function countCollapsed(reasons: Iterable<string>): string[] {
  return Array.from(groupBy(reasons, String), ([reason, { length }]) => countFiles(length, reason));
}

/** Lists the wanted files that are collapsed, with a warning that says how to get them. */
export function reportCollapsed(collapser: Collapser, wanted: readonly CorpusFile[], run: Run): Skip[] {
  const collapsed = wanted.flatMap((file) => {
    const reason = collapser.reasonFor(file);
    return reason ? { path: file.path, reason } : [];
  });
  if (collapsed.length > 0) {
    const counts = countCollapsed(collapsed.map(({ reason }) => reason)).join(", ");
    const paths = listSome(
      collapsed.map(({ path }) => shownPath(run, path)),
      2,
    );
    run.warn(`Left out unless named: ${counts} (${paths}).`);
  }
  return collapsed;
}
