import { getOrCreate, sum } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import type { CodeSymbol, LineRange } from "../../core/outline.js";
import { mergedCoverLine, mergeRanges, subtractRanges } from "../../core/ranges.js";
import { largestFitting } from "../../text/fitting.js";
import type { Section } from "../formats/format.js";
import type { PackageTable } from "../overview/table-types.js";
import { KnownCode } from "../select/have.js";
import type { PackFile } from "./pack-file.js";

/** What is shown of one file. */
export interface Entry {
  packFile: PackFile;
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
  /** For a near miss, the path argument that selects it: `a.ts`, `a.ts:10-80` or `a.ts#Symbol`. */
  target?: string;
}

/** Something to show, and why. */
export interface InclusionRequest {
  packFile: PackFile;
  reasons: readonly string[];
}

/**
 * The pieces chosen so far. Their costs are additive estimates, and the renderer counts the real text. Each `add`
 * method takes the total that the plan may reach, and returns whether the piece is now included.
 */
export class Plan {
  readonly entries = new Map<string, Entry>();
  /** By path, or for a near miss by its target. */
  readonly omitted = new Map<string, Omission>();
  /** The files whose source explains the repository, and so goes before the code. */
  readonly documents = new Set<PackFile>();
  /** The files that hold the project's rules. */
  readonly conventions = new Set<PackFile>();
  /** The sections before the code. `audit` reports a shown section's secrets to the guard. */
  readonly sections: (Section & { audit?(): void | Promise<void> })[] = [];
  /** Paths for the file map to show: the best files' tests, and good files that got nothing else. */
  readonly tests: string[] = [];
  readonly runnersUp: string[] = [];
  table: PackageTable | undefined;
  /** What a phase found out, as it is shown. */
  facts = "";
  guide = "";
  /** What the file map lists: as much of the repository as fits, only the pack's own files, or nothing. */
  mapScope: "repository" | "shown" | "none" = "repository";
  /** The most that the file map may cost, where its usual share would be more than it is worth. */
  mapLimit = Number.POSITIVE_INFINITY;
  used = 0;

  constructor(
    /** The tokens there are for source and signatures. */
    readonly room: number,
    readonly maxFiles: number,
    /** The code that the caller has. It counts as shown, costs nothing, and is never added. */
    readonly known = new KnownCode(),
  ) {}

  /** Copies the plan's entries and spending, to try something out. */
  trial(): Plan {
    const trial = new Plan(this.room, this.maxFiles, this.known);
    trial.mapScope = this.mapScope;
    trial.used = this.used;
    for (const [path, entry] of this.entries)
      trial.entries.set(path, { ...entry, signatures: new Set(entry.signatures) });
    return trial;
  }

  /** Limits the file map to the pack's own files, for a pack that was not chosen from the whole repository. */
  mapOnlyShown(): void {
    if (this.mapScope === "repository") this.mapScope = "shown";
  }

  /** What `adopt` would spend, at most. It is infinite if `maxFiles` does not allow all of the files. */
  adoptionCost(trial: Plan): number {
    if (new Set([...this.entries.keys(), ...trial.entries.keys()]).size > this.maxFiles) return Infinity;
    return sum(
      [...trial.entries.values()],
      ({ packFile, ranges, signatures }) =>
        this.sourceCost(packFile, ranges) + this.signaturesCost(packFile, [...signatures]),
    );
  }

  /** Adds all that a trial shows and lists, or nothing. */
  adopt(trial: Plan, limit: number): boolean {
    if (this.used + this.adoptionCost(trial) > Math.min(limit, this.room)) return false;
    for (const entry of trial.entries.values()) {
      if (entry.ranges.length > 0) this.addSource(entry, entry.ranges, limit);
      this.addSignatures(entry, [...entry.signatures], limit);
    }
    for (const [key, omission] of trial.omitted) this.omitted.set(key, omission);
    this.tests.push(...trial.tests);
    this.runnersUp.push(...trial.runnersUp);
    return true;
  }

  rangesOf({ file }: { file: CorpusFile }): LineRange[] {
    return this.entries.get(file.path)?.ranges ?? [];
  }

  /** The lines of these ranges that the plan does not show and the caller does not have. */
  unseen(owner: { file: CorpusFile }, wanted: readonly LineRange[]): LineRange[] {
    const shown = this.rangesOf(owner);
    return this.#unknown(owner, wanted).flatMap((range) => subtractRanges(range, shown));
  }

  /** Whether `maxFiles` allows this file to be in the plan. */
  admits(path: string): boolean {
    return this.entries.size < this.maxFiles || this.entries.has(path);
  }

  sourceCost(packFile: PackFile, wanted: readonly LineRange[]): number {
    const shown = this.rangesOf(packFile);
    const pieces = this.unseen(packFile, wanted);
    if (packFile.isWhole(pieces)) return packFile.wholeCost;
    const newBlocks = mergeRanges([...shown, ...pieces]).length - shown.length;
    return newBlocks * packFile.labelCost + sum(pieces, (piece) => packFile.linesCost(piece));
  }

  addSource(inclusion: InclusionRequest, wanted: readonly LineRange[], limit: number): boolean {
    const ranges = this.#unknown(inclusion.packFile, wanted);
    if (ranges.length === 0 && wanted.length > 0) return true;
    const entry = this.#spend(inclusion, this.sourceCost(inclusion.packFile, ranges), limit);
    if (!entry) return false;
    const before = entry.ranges;
    entry.ranges = mergeRanges([...before, ...ranges]);
    this.#refund(entry, before);
    return true;
  }

  /** Adds as many of the range's first lines as fit. */
  addLeadingLines(inclusion: InclusionRequest, { startLine, endLine }: LineRange, limit: number): void {
    // Lines that fit are added at once, so each try counts only the lines beyond them.
    largestFitting(endLine - startLine + 1, (count) =>
      this.addSource(inclusion, [{ startLine, endLine: startLine + count - 1 }], limit),
    );
  }

  signaturesCost(packFile: PackFile, symbols: readonly CodeSymbol[]): number {
    return this.#costOf(packFile, this.#lacking(packFile, symbols));
  }

  /** Adds all of these signatures or none. A member brings the signatures of its enclosing symbols. */
  addSignatures(inclusion: InclusionRequest, symbols: readonly CodeSymbol[], limit: number): boolean {
    const added = this.#lacking(inclusion.packFile, symbols);
    if (added.length === 0) return true;
    // Without a limit, there is no need to count tokens.
    const cost = Math.min(limit, this.room) === Infinity ? 0 : this.#costOf(inclusion.packFile, added);
    const entry = this.#spend(inclusion, cost, limit);
    for (const each of added) entry?.signatures.add(each);
    return entry !== undefined;
  }

  /** Adds reasons to a file that is already in the plan. */
  addReasons({ packFile, reasons }: InclusionRequest): void {
    const entry = this.entries.get(packFile.file.path);
    if (entry) entry.reasons = [...new Set([...entry.reasons, ...reasons])];
  }

  #unknown({ file }: { file: CorpusFile }, wanted: readonly LineRange[]): LineRange[] {
    return mergeRanges(wanted).flatMap((range) => subtractRanges(range, this.known.rangesOf(file.path)));
  }

  /** The signatures that showing these symbols would add. */
  #lacking(packFile: PackFile, symbols: readonly CodeSymbol[]): CodeSymbol[] {
    const entry = this.entries.get(packFile.file.path);
    const lacking = new Set<CodeSymbol>();
    const known = this.known.rangesOf(packFile.file.path);
    for (const symbol of symbols) {
      if ((entry && mergedCoverLine(entry.ranges, symbol.line)) || mergedCoverLine(known, symbol.line))
        continue;
      for (const each of packFile.skeleton.lineage(symbol))
        if (!entry?.signatures.has(each)) lacking.add(each);
    }
    return [...lacking];
  }

  #costOf(packFile: PackFile, added: readonly CodeSymbol[]): number {
    const isNew = added.length > 0 && !this.entries.get(packFile.file.path)?.signatures.size;
    return (isNew ? packFile.labelCost : 0) + sum(added, (each) => packFile.signatureCost(each));
  }

  /** Refunds the cost of the signatures that new source has replaced. */
  #refund({ packFile, ranges, signatures }: Entry, before: readonly LineRange[]): void {
    const covered = [...signatures].filter(({ line }) => mergedCoverLine(ranges, line));
    this.used -= sum(covered, (each) =>
      mergedCoverLine(before, each.line) ? 0 : packFile.signatureCost(each),
    );
    if (covered.length === 0 || covered.length < signatures.size) return;
    this.used -= packFile.labelCost;
    signatures.clear();
  }

  #spend({ packFile, reasons }: InclusionRequest, cost: number, limit: number): Entry | undefined {
    const { path } = packFile.file;
    if (!this.admits(path) || (cost > 0 && this.used + cost > Math.min(limit, this.room))) return undefined;
    this.used += cost;
    return getOrCreate(this.entries, path, () => ({ packFile, reasons, ranges: [], signatures: new Set() }));
  }
}
