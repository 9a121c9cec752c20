import type { CorpusFile } from "../../core/files.js";
import type { CodeSymbol, LineRange } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import { overlaps } from "../../core/ranges.js";
import { canHaveSymbols } from "../../outline/languages.js";
import { fileImportance, symbolImportance } from "../../rank/importance.js";
import type { PackFile, PackFileLoader } from "./pack-file.js";
import type { InclusionRequest, Plan } from "./plan.js";

export interface SignatureRequest extends InclusionRequest {
  /** The file's weight against the others. */
  weight: number;
  /** Scales a symbol's importance. Zero leaves it out. */
  interest?: (symbol: CodeSymbol) => number;
}

/** Each further symbol of a file is worth this much less, so that a large file cannot take the whole budget. */
const CROWDING = 0.04;
/** A file's signatures seldom cost less than this. */
const LEAST_FILE_COST = 40;
/** After this many signatures in a row have not fitted, the remaining room is too small to matter. */
const MAX_MISSES = 200;

/** Adds the most informative signatures of these files, up to the limit. */
export function addSignatures(plan: Plan, inclusions: readonly SignatureRequest[], limit: number): void {
  const candidates = inclusions.flatMap((inclusion) =>
    inclusion.packFile.outline.symbols
      .map((symbol) => ({ symbol, value: symbolImportance(symbol) * (inclusion.interest?.(symbol) ?? 1) }))
      .filter(({ value }) => value > 0)
      .sort((a, b) => b.value - a.value)
      .map(({ symbol, value }, rank) => ({
        inclusion,
        symbol,
        value: (value * inclusion.weight) / (1 + rank * CROWDING),
      })),
  );
  let misses = 0;
  for (const { inclusion, symbol } of candidates.sort((a, b) => b.value - a.value)) {
    if (!plan.admits(inclusion.packFile.file.path)) continue;
    misses = plan.addSignatures(inclusion, [symbol], limit) ? 0 : misses + 1;
    if (misses > MAX_MISSES) return;
  }
}

/** Adds the signatures of the most important files, when there is no task. Returns the files that it read. */
export async function addMainSignatures(
  plan: Plan,
  loader: PackFileLoader,
  { files, reasons }: { files: readonly CorpusFile[]; reasons: readonly string[] },
  limit: number,
): Promise<PackFile[]> {
  const loaded = await loader.withOutlines(mostImportantFiles(files, Math.min(limit, plan.room) - plan.used));
  addSignatures(
    plan,
    loaded.map((packFile) => ({ packFile, reasons, weight: fileImportance(packFile.file) })),
    limit,
  );
  return loaded;
}

/** Returns an interest of 1 for symbols that overlap these parts of a file, or for all if there are no parts. */
export function withinParts(parts: readonly LineRange[] | undefined): (symbol: CodeSymbol) => number {
  return ({ line, endLine }) =>
    Number(parts?.some((part) => overlaps(part, { startLine: line, endLine })) ?? true);
}

export function hasParser({ path, language }: CorpusFile): boolean {
  return canHaveSymbols(path, language);
}

/** The files worth parsing for this many tokens of signatures, the most important first. */
export function mostImportantFiles(files: readonly CorpusFile[], tokens: number): CorpusFile[] {
  return files
    .map((file) => ({ file, weight: fileImportance(file) * (hasParser(file) ? 1 : 0.1) }))
    .sort((a, b) => b.weight - a.weight || byPath(a.file, b.file))
    .slice(0, Math.max(50, tokens / LEAST_FILE_COST))
    .map(({ file }) => file);
}
