import type { CorpusFile } from "../../core/files.js";
import type { CodeSymbol, LineRange } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import { overlaps } from "../../core/ranges.js";
import { grammarOf } from "../../outline/languages.js";
import { fileImportance, symbolImportance } from "../../rank/importance.js";
import type { Plan, Wish } from "./plan.js";
import type { Sheet, Sheets } from "./sheet.js";

export interface SignatureWish extends Wish {
  /** The file's weight against the others. */
  weight: number;
  /** Scales a symbol's importance. Zero leaves it out. */
  interest?: (symbol: CodeSymbol) => number;
}

/** Each further symbol of a file is worth this much less, so that one large file cannot take it all. */
const CROWDING = 0.04;
/** A file's signatures seldom cost less than this. */
const LEAST_FILE_COST = 40;
/** After this many in a row have not fitted, what is left is too small to matter. */
const MAX_MISSES = 200;

/** Adds the most telling signatures of these files, up to the limit. */
export function addSignatures(plan: Plan, wishes: readonly SignatureWish[], limit: number): void {
  const candidates = wishes.flatMap((wish) =>
    wish.sheet.outline.symbols
      .map((symbol) => ({ symbol, value: symbolImportance(symbol) * (wish.interest?.(symbol) ?? 1) }))
      .filter(({ value }) => value > 0)
      .sort((a, b) => b.value - a.value)
      .map(({ symbol, value }, rank) => ({
        wish,
        symbol,
        value: (value * wish.weight) / (1 + rank * CROWDING),
      })),
  );
  let misses = 0;
  for (const { wish, symbol } of candidates.sort((a, b) => b.value - a.value)) {
    if (!plan.admits(wish.sheet.file.path)) continue;
    misses = plan.addSignatures(wish, [symbol], limit) ? 0 : misses + 1;
    if (misses > MAX_MISSES) return;
  }
}

/** With nothing else to go by, adds the signatures of the most important files. Gives the sheets it read. */
export async function addMainSignatures(
  plan: Plan,
  sheets: Sheets,
  { files, reasons }: { files: readonly CorpusFile[]; reasons: readonly string[] },
  limit: number,
): Promise<Sheet[]> {
  const loaded = await sheets.withOutlines(worthMapping(files, Math.min(limit, plan.room) - plan.used));
  addSignatures(
    plan,
    loaded.map((sheet) => ({ sheet, reasons, weight: fileImportance(sheet.file) })),
    limit,
  );
  return loaded;
}

/** An interest in the symbols that reach into these parts of a file, or in all of them. */
export function withinParts(parts: readonly LineRange[] | undefined): (symbol: CodeSymbol) => number {
  return ({ line, endLine }) =>
    Number(parts?.some((part) => overlaps(part, { startLine: line, endLine })) ?? true);
}

export function hasParser({ path }: CorpusFile): boolean {
  return grammarOf(path) !== undefined;
}

/** The files worth parsing for this many tokens of signatures, the most important first. */
export function worthMapping(files: readonly CorpusFile[], tokens: number): CorpusFile[] {
  return files
    .map((file) => ({ file, weight: fileImportance(file) * (hasParser(file) ? 1 : 0.1) }))
    .sort((a, b) => b.weight - a.weight || byPath(a.file, b.file))
    .slice(0, Math.max(50, tokens / LEAST_FILE_COST))
    .map(({ file }) => file);
}
