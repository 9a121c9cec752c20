import { getOrCreate, sum } from "../../core/collections.js";
import type { CodeSymbol, LineRange } from "../../core/outline.js";
import { coversLine, mergeRanges, subtractRanges } from "../../core/ranges.js";
import { largestFitting } from "../../text/fitting.js";
import type { PackageTable } from "../overview/package-table.js";
import type { Sheet } from "./sheet.js";

/** What is shown of one file. */
export interface Entry {
  sheet: Sheet;
  ranges: LineRange[];
  signatures: Set<CodeSymbol>;
  reasons: readonly string[];
}

/** Something that was wanted and is not shown, or not in full. */
export interface Omission {
  path: string;
  reason: string;
  /** The lines that came nearest to being shown. */
  ranges?: LineRange[];
}

/** Something to show, and why. */
export interface Wish {
  sheet: Sheet;
  reasons: readonly string[];
}

/**
 * The pieces chosen so far. Their costs are estimates that add up; whoever renders the plan counts the
 * real text. Each `add` takes the total that the plan may reach, and says whether the piece is now in.
 */
export class Plan {
  readonly entries = new Map<string, Entry>();
  readonly omitted = new Map<string, Omission>();
  /** The files whose source explains the repository, and so goes before the code. */
  readonly documents = new Set<Sheet>();
  table: PackageTable | undefined;
  used = 0;

  constructor(
    /** The tokens there are for source and signatures. */
    readonly room: number,
    readonly maxFiles: number,
  ) {}

  rangesOf(sheet: Sheet): LineRange[] {
    return this.entries.get(sheet.file.path)?.ranges ?? [];
  }

  /** Whether `maxFiles` allows it. */
  admits(path: string): boolean {
    return this.entries.size < this.maxFiles || this.entries.has(path);
  }

  sourceCost(sheet: Sheet, wanted: readonly LineRange[]): number {
    const shown = this.rangesOf(sheet);
    if (shown.length === 0 && sheet.isWhole(wanted)) return sheet.wholeCost;
    const pieces = mergeRanges(wanted).flatMap((range) => subtractRanges(range, shown));
    const newBlocks = mergeRanges([...shown, ...pieces]).length - shown.length;
    return newBlocks * sheet.labelCost + sum(pieces, (piece) => sheet.linesCost(piece));
  }

  addSource(wish: Wish, wanted: readonly LineRange[], limit: number): boolean {
    const entry = this.#spend(wish, this.sourceCost(wish.sheet, wanted), limit);
    if (entry) entry.ranges = mergeRanges([...entry.ranges, ...wanted]);
    return entry !== undefined;
  }

  /** Adds as many of the range's first lines as fit. */
  addLeadingLines(wish: Wish, { startLine, endLine }: LineRange, limit: number): void {
    // What fits is added at once, so each try counts only the lines beyond it.
    largestFitting(endLine - startLine + 1, (count) =>
      this.addSource(wish, [{ startLine, endLine: startLine + count - 1 }], limit),
    );
  }

  /** All of them or none. A member brings the signatures of what it lies inside. */
  addSignatures(wish: Wish, symbols: readonly CodeSymbol[], limit: number): boolean {
    const { sheet } = wish;
    const wanted = symbols.filter(({ line }) => !coversLine(this.rangesOf(sheet), line));
    if (wanted.length === 0) return true;
    const shown = this.entries.get(sheet.file.path)?.signatures;
    const added = [...new Set(wanted.flatMap((symbol) => sheet.skeleton.lineage(symbol)))].filter(
      (each) => !shown?.has(each),
    );
    const cost = (shown?.size ? 0 : sheet.labelCost) + sum(added, (each) => sheet.signatureCost(each));
    const entry = this.#spend(wish, cost, limit);
    for (const each of added) entry?.signatures.add(each);
    return entry !== undefined;
  }

  #spend({ sheet, reasons }: Wish, cost: number, limit: number): Entry | undefined {
    const { path } = sheet.file;
    if (!this.admits(path) || (cost > 0 && this.used + cost > Math.min(limit, this.room))) return undefined;
    this.used += cost;
    return getOrCreate(this.entries, path, () => ({ sheet, reasons, ranges: [], signatures: new Set() }));
  }
}
