import { FileFinder } from "../builders/file-finder.js";
import { required } from "../core/collections.js";
import type { FromFolder } from "../core/current-folder.js";
import { roleOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { isCallable, type LineRange, rangeOf } from "../core/outline.js";
import { coversLine } from "../core/ranges.js";
import type { BriefContext } from "../pack/plan/brief.js";
import type { PackFile } from "../pack/plan/pack-file.js";
import { CONTEXT_LINES } from "../text/truncation.js";

/** Of a longer function, only a window around the line is shown. */
export const MAX_ENCLOSING_LINES = 150;
/** Matches calls such as `test("adds", () => {`, which outlines do not list. */
const TEST_CALL = /^(\s*)(?:it|test|specify|t\.Run)(?:\.\w+)*[( ]/;

export function lengthOf({ startLine, endLine }: LineRange): number {
  return endLine - startLine + 1;
}

export function windowAt({ lines }: PackFile, line: number, radius = CONTEXT_LINES): LineRange {
  const last = lines.all.endLine;
  return { startLine: Math.min(last, Math.max(1, line - radius)), endLine: Math.min(last, line + radius) };
}

/** Returns the innermost function or test around a line, or a window if that is long. Returns undefined outside any. */
export function enclosingAt(packFile: PackFile, line: number): LineRange | undefined {
  const around = packFile.outline.symbols.filter((symbol) => coversLine([rangeOf(symbol)], line));
  const callable = around.findLast(({ kind }) => isCallable(kind));
  // A short type or table is worth showing whole too.
  const other = around.findLast(
    (symbol) =>
      symbol.kind !== "heading" &&
      lengthOf(rangeOf(symbol)) > 1 &&
      lengthOf(rangeOf(symbol)) <= 4 * CONTEXT_LINES,
  );
  const symbol = callable ?? other;
  const test = roleOf(packFile.file.path) === "test" ? testAround(packFile, line) : undefined;
  const range = test && test.startLine > (symbol?.line ?? 0) ? test : symbol && rangeOf(symbol);
  if (!range || lengthOf(range) <= MAX_ENCLOSING_LINES) return range;
  const window = windowAt(packFile, line);
  return {
    startLine: Math.max(range.startLine, window.startLine),
    endLine: Math.min(range.endLine, window.endLine),
  };
}

/**
 * Finds a test call's range by indentation. The test ends at the first later closing line that is indented no deeper.
 */
function testAround({ lines }: PackFile, line: number): LineRange | undefined {
  const textAt = (at: number): string => lines.slice({ startLine: at, endLine: at }).trimEnd();
  for (let startLine = line; startLine >= Math.max(1, line - MAX_ENCLOSING_LINES); startLine--) {
    const indent = TEST_CALL.exec(textAt(startLine))?.[1]?.length;
    if (indent === undefined) continue;
    const isInside = (text: string): boolean =>
      text === "" || text.search(/\S/) > indent || /^\s*[\])}`].*[{([>,]$/.test(text);
    let endLine = startLine;
    while (endLine < lines.count && isInside(textAt(endLine + 1))) endLine++;
    if (/^\s*([\])}]|end\b)/.test(textAt(endLine + 1))) endLine++;
    return line <= endLine ? { startLine, endLine } : undefined;
  }
  return undefined;
}

export async function packFileAt({ corpus, loader }: BriefContext, path: string): Promise<PackFile> {
  return loader.open(required(findPath(await corpus.files(), path), path));
}

export function finderOver(
  files: readonly CorpusFile[],
  root: string,
  text: string,
  place: FromFolder,
): FileFinder {
  return new FileFinder(
    root,
    { has: (path) => findPath(files, path) !== undefined, all: () => files.map(({ path }) => path) },
    text,
    place.currentFolder,
  );
}
