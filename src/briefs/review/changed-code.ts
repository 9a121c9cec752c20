import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { type LineRange, rangeOf } from "../../core/outline.js";
import { coversLine, mergeRanges } from "../../core/ranges.js";
import type { FileDiff } from "../../diff/diff.js";
import type { Row } from "../../diff/unified-diff.js";
import type { Place } from "../../graph/graph.js";
import { isNameable } from "../../graph/unit.js";
import { warnOfFiles } from "../../pack/audit.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import type { PackFile } from "../../pack/plan/pack-file.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { formatNumber } from "../../text/wording.js";
import { enclosingAt } from "../excerpts.js";
import { changedRows, isDiffOf } from "./widen.js";

/** The current version of a changed file. */
export interface ChangedCode {
  packFile: PackFile;
  /** The functions and tests that contain the changes. */
  enclosing: LineRange[];
  /** The innermost symbols that were touched. */
  symbols: (Place & { isDeclarationChanged: boolean })[];
}

/** A larger change is a bulk edit, and its symbols are not followed. */
const MAX_FOLLOWED = { files: 300, rowsPerFile: 2000 };

/** Reads the changed files, by path. A file is left out if it is gone, or if its text no longer matches the diff. */
export async function readChangedCode(
  diffs: readonly FileDiff[],
  context: BriefContext,
  symbols: Symbols,
): Promise<Map<string, ChangedCode>> {
  const [files, byPath] = [await context.corpus.files(), new Map(diffs.map((diff) => [diff.path, diff]))];
  const present = diffs.flatMap(({ path, hunks }) => (hunks.length > 0 ? (findPath(files, path) ?? []) : []));
  if (present.length > MAX_FOLLOWED.files)
    context.run.warn(
      `Callers, tests and enclosing functions are given for the first ${MAX_FOLLOWED.files} changed files only.`,
    );
  const packFiles = await context.loader.withText(present.slice(0, MAX_FOLLOWED.files));
  await symbols.load(packFiles.map(({ file }) => file.path));
  const [changed, oversized] = [new Map<string, ChangedCode>(), [] as [CorpusFile][]];
  for (const packFile of packFiles) {
    await context.run.pause();
    const { path } = packFile.file;
    const diff = byPath.get(path) as FileDiff;
    if (!isDiffOf(diff, packFile.lines)) continue;
    const [enclosing, touched] = [[] as LineRange[], new Map<number, ChangedCode["symbols"][number]>()];
    const rows = changedRows(diff);
    if (rows.length > MAX_FOLLOWED.rowsPerFile) oversized.push([packFile.file]);
    for (const row of rows.slice(0, MAX_FOLLOWED.rowsPerFile)) {
      const range = enclosingAt(packFile, row.newLine);
      if (range && containsRow(range, row)) enclosing.push(range);
      const symbol = packFile.outline.symbols.findLast(
        (each) => isNameable(each) && containsRow(rangeOf(each), row),
      );
      const place = symbol && symbols.around(path, symbol.line);
      if (place?.symbol === undefined) continue;
      const isDeclarationChanged =
        row.newLine === symbol?.line || touched.get(place.symbol)?.isDeclarationChanged === true;
      touched.set(place.symbol, { ...place, isDeclarationChanged });
    }
    changed.set(path, { packFile, enclosing: mergeRanges(enclosing), symbols: [...touched.values()] });
  }
  warnOfFiles(
    context.run,
    `Callers, tests and enclosing functions are given for a file's first ${formatNumber(MAX_FOLLOWED.rowsPerFile)} changed lines only`,
    oversized,
  );
  return changed;
}

/** Whether a range contains a diff row. A line removed just before a function's first line was not in that function. */
function containsRow(range: LineRange, { text, newLine }: Row): boolean {
  return coversLine([range], newLine) && (text[0] === "+" || newLine > range.startLine);
}
