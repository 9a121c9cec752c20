import { sum } from "../../core/collections.js";
import { type CodeSymbol, type LineRange, rangeOf } from "../../core/outline.js";
import { overlaps, subtractRanges } from "../../core/ranges.js";
import { shortfall } from "./omissions.js";
import type { Plan } from "./plan.js";
import { leastValue, type Relevant, shareOf } from "./relevance.js";
import { addSignatures } from "./signatures.js";

interface Piece {
  file: Relevant;
  range: LineRange;
  value: number;
}

const SOURCE_SHARE = 0.75;
/** A piece this good deserves the whole of its function, and a short file to be shown whole. */
const STRONG_VALUE = 0.25;
const SHORT_FILE_COST = 700;
const CONTEXT_SHARE = 0.15;
/** A chunk that matches less than this, against its file's best, matches by chance. */
const LEAST_SHARE = 0.5;
/** Each further piece of a file is worth this much less, so that one large file cannot take it all. */
const CROWDING = 0.1;
const MAX_PIECES_A_FILE = 300;
const NEAR_MISSES = 20;

/** Adds the best code in full, then signatures for the rest of those files and for the next best. */
export function addRelevant(plan: Plan, files: readonly Relevant[], limit: number): void {
  const pieces = files.flatMap((file) => piecesOf(file, leastValue(limit))).sort((a, b) => b.value - a.value);
  const addPieces = (upTo: number): void => {
    for (const piece of pieces) addPiece(plan, piece, upTo, limit);
    for (const file of files) closeGaps(plan, file, upTo);
  };
  addPieces(plan.used + (limit - plan.used) * SOURCE_SHARE);
  const wishes = files.map((file) => {
    const isShown = plan.rangesOf(file.sheet).length > 0;
    // A file with no source shown earns only the signatures that match.
    const interest = (symbol: CodeSymbol): number =>
      (shareOf(file, symbol) < LEAST_SHARE ? 0 : shareOf(file, symbol) * 2) + (isShown ? 2 : 0);
    return { ...file, weight: file.relevance, interest };
  });
  addSignatures(plan, wishes, limit);
  addPieces(limit);

  const missed = pieces.filter(
    ({ file, range }) => subtractRanges(range, plan.rangesOf(file.sheet)).length > 0,
  );
  for (const { file, range } of missed.slice(0, NEAR_MISSES)) {
    const { path } = file.sheet.file;
    const ranges = [
      ...(plan.omitted.get(path)?.ranges ?? []),
      ...subtractRanges(range, plan.rangesOf(file.sheet)),
    ];
    plan.omitted.set(path, { ...shortfall(plan, path), ranges });
  }
}

function piecesOf(file: Relevant, least: number): Piece[] {
  const { chunks } = file.sheet.outline;
  // The rest of a very good file is worth having even where no word matches, unless there is much of it.
  const floor = (file.relevance * CONTEXT_SHARE) / (1 + chunks.length / 20);
  return chunks
    .map((range, index) => ({
      file,
      range,
      value: file.relevance * Math.max((file.shares[index] ?? 0) ** 2, floor),
    }))
    .filter(({ value }) => value >= least)
    .sort((a, b) => b.value - a.value)
    .slice(0, MAX_PIECES_A_FILE)
    .map((piece, rank) => ({ ...piece, value: piece.value / (1 + rank * CROWDING) }));
}

/** Tries the widest sensible form of a piece first. */
function addPiece(plan: Plan, { file, range, value }: Piece, upTo: number, limit: number): void {
  const { sheet } = file;
  if (!plan.admits(sheet.file.path)) return;
  const forms: LineRange[][] = [];
  const isStrong = value >= STRONG_VALUE;
  const shortCost = isStrong ? Math.min(SHORT_FILE_COST, limit / 4) : sheet.labelCost * 5;
  if (sheet.file.size < shortCost * 8 && sheet.wholeCost <= shortCost) forms.push([sheet.lines.all]);
  const functions = sheet.outline.symbols
    .filter(
      (symbol) =>
        (symbol.kind === "function" || symbol.kind === "method") && overlaps(rangeOf(symbol), range),
    )
    .map(rangeOf);
  if (plan.sourceCost(sheet, [range, ...functions]) <= limit * value * 0.3) forms.push([range, ...functions]);
  forms.push([range]);
  if (forms.some((ranges) => plan.addSource(file, ranges, upTo))) return;
  // Part of the best piece is worth more than the whole of a worse one.
  if (value === 1 && plan.rangesOf(sheet).length === 0 && !plan.addSource(file, [range], limit)) {
    plan.addLeadingLines(file, range, upTo);
  }
}

/** Shows a gap that costs little more than the label after it, and the rest of a file that is mostly shown. */
function closeGaps(plan: Plan, file: Relevant, upTo: number): void {
  const { sheet } = file;
  const shown = plan.rangesOf(sheet);
  if (shown.length === 0) return;
  const gaps = subtractRanges(sheet.lines.all, shown);
  const lengthOf = (range: LineRange): number => sheet.lines.slice(range).length;
  if (sum(gaps, lengthOf) < sheet.lines.text.length / 4 && plan.addSource(file, gaps, upTo)) return;
  for (const gap of gaps) if (lengthOf(gap) < sheet.labelCost * 6) plan.addSource(file, [gap], upTo);
}
