import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { type LineRange, rangeOf } from "../../core/outline.js";
import { coversLine, mergeRanges } from "../../core/ranges.js";
import type { FileDiff } from "../../diff/diff.js";
import type { Row } from "../../diff/unified-diff.js";
import type { Place } from "../../graph/graph.js";
import { isNameable } from "../../graph/unit.js";
import { warnOfFiles } from "../../pack/audit.js";
import type { PrefaceTools } from "../../pack/plan/preface.js";
import type { Sheet } from "../../pack/plan/sheet.js";
import type { Symbols } from "../../queries/refs/symbols.js";
import { formatNumber } from "../../text/wording.js";
import { enclosingAt } from "../excerpts.js";
import { changedRows, isDiffOf } from "./widen.js";

/** A changed file as it now is. */
export interface ChangedCode {
  sheet: Sheet;
  /** The functions and tests that the changes lie in. */
  enclosing: LineRange[];
  /** The innermost symbols that were touched. */
  symbols: (Place & { isDeclarationChanged: boolean })[];
}

/** Past these, a change is a sweep, and its symbols are not followed. */
const MAX_FOLLOWED = { files: 300, rowsAFile: 2000 };

/** By path. A file that is gone, or whose text is not that of its diff, is absent. */
export async function readChangedCode(
  diffs: readonly FileDiff[],
  tools: PrefaceTools,
  symbols: Symbols,
): Promise<Map<string, ChangedCode>> {
  const [files, byPath] = [await tools.corpus.files(), new Map(diffs.map((diff) => [diff.path, diff]))];
  const present = diffs.flatMap(({ path, hunks }) => (hunks.length > 0 ? (findPath(files, path) ?? []) : []));
  if (present.length > MAX_FOLLOWED.files)
    tools.run.warn(
      `Callers, tests and enclosing functions are given for the first ${MAX_FOLLOWED.files} changed files only.`,
    );
  const sheets = await tools.sheets.withText(present.slice(0, MAX_FOLLOWED.files));
  await symbols.load(sheets.map(({ file }) => file.path));
  const [changed, swept] = [new Map<string, ChangedCode>(), [] as [CorpusFile][]];
  for (const sheet of sheets) {
    await tools.run.pause();
    const { path } = sheet.file;
    const diff = byPath.get(path) as FileDiff;
    if (!isDiffOf(diff, sheet.lines)) continue;
    const [enclosing, touched] = [[] as LineRange[], new Map<number, ChangedCode["symbols"][number]>()];
    const rows = changedRows(diff);
    if (rows.length > MAX_FOLLOWED.rowsAFile) swept.push([sheet.file]);
    for (const row of rows.slice(0, MAX_FOLLOWED.rowsAFile)) {
      const range = enclosingAt(sheet, row.newLine);
      if (range && holds(range, row)) enclosing.push(range);
      const symbol = sheet.outline.symbols.findLast((each) => isNameable(each) && holds(rangeOf(each), row));
      const place = symbol && symbols.around(path, symbol.line);
      if (place?.symbol === undefined) continue;
      const isDeclarationChanged =
        row.newLine === symbol?.line || touched.get(place.symbol)?.isDeclarationChanged === true;
      touched.set(place.symbol, { ...place, isDeclarationChanged });
    }
    changed.set(path, { sheet, enclosing: mergeRanges(enclosing), symbols: [...touched.values()] });
  }
  warnOfFiles(
    tools.run,
    `Callers, tests and enclosing functions are given for a file's first ${formatNumber(MAX_FOLLOWED.rowsAFile)} changed lines only`,
    swept,
  );
  return changed;
}

/** What was removed just before a function's first line was not in it. */
function holds(range: LineRange, { text, newLine }: Row): boolean {
  return coversLine([range], newLine) && (text[0] === "+" || newLine > range.startLine);
}
