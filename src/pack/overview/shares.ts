import { groupBy, sum } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CodeSymbol } from "../../core/outline.js";
import { isDocument } from "../../graph/guesses.js";
import type { PackFile } from "../plan/pack-file.js";
import type { Plan } from "../plan/plan.js";
import { type Area, isAuxiliary } from "./areas.js";
import type { SignatureCandidates } from "./candidates.js";
import { type Step, stepsOf, type ValuedFile, type ValuedStep } from "./steps.js";
import { type ValuedSymbol, valueSymbols } from "./symbol-values.js";

/** The order in which to add signatures. Each list is finished before the next is started. */
export interface SignatureOrder {
  /** The best step of each published package. */
  firstSteps: Step[];
  exported: Step[];
  internal: Step[];
  /** Tests and examples, then the headings of documents. */
  side: Step[];
}

type Queues = Map<Area | undefined, ValuedStep[]>;

/** The characters of overhead for each file and each line. */
const [LABEL_LENGTH, LINE_LENGTH] = [60, 12];
/** After this many consecutive steps fail to fit, the remaining room is too small to matter. */
const MAX_MISSES = 200;

/** Orders the candidates' signatures. `isWanted` restricts the symbols. */
export function orderSignatures(
  { candidates, scorer }: SignatureCandidates,
  isWanted: (packFile: PackFile, symbol: CodeSymbol) => boolean = () => true,
): SignatureOrder {
  const listings = candidates.map(({ packFile, area }) => ({
    packFile,
    area,
    symbols: valueSymbols(packFile, scorer).filter(({ symbol }) => isWanted(packFile, symbol)),
  }));
  const queuesOf = (keep: (listing: ValuedFile, each: ValuedSymbol) => boolean): Queues => {
    const kept = listings
      .map((listing) => ({ ...listing, symbols: listing.symbols.filter((each) => keep(listing, each)) }))
      .filter(({ symbols }) => symbols.length > 0);
    return new Map(
      Array.from(
        groupBy(kept, ({ area }) => area),
        ([area, held]) => [area, stepsOf(held, scorer.graph)],
      ),
    );
  };
  const isProse = ({ packFile }: ValuedFile): boolean =>
    roleOf(packFile.file.path) === "doc" || isDocument(packFile.file);
  const exported = queuesOf(({ area }, { isPublic }) => area !== undefined && isPublic);
  const internal = queuesOf(({ area }, { isPublic }) => area !== undefined && !isPublic);

  const firsts = [...exported, ...internal].flatMap(([area, [step]]) => {
    if (!step || area?.owner?.isPrivate !== false) return [];
    // Maven and Go do not say what is published. A package without an entry must at least export something.
    const isMeant = area.owner.entries.length > 0 || (exported.has(area) && !isAuxiliary(area.owner.folder));
    return isMeant ? { area, step } : [];
  });
  const heaviestFirst = firsts.sort((a, b) => b.area.weight - a.area.weight);
  return {
    firstSteps: [...groupBy(heaviestFirst, ({ area }) => area.owner).values()].flatMap(
      ([first]) => first?.step ?? [],
    ),
    exported: interleave(exported),
    internal: interleave(internal),
    side: [false, true].flatMap((prose) =>
      interleave(queuesOf((each) => !each.area && isProse(each) === prose)),
    ),
  };
}

/** Merges the areas' steps, so that each gets room in proportion to its weight and to what it has to show. */
function interleave(queues: Queues): Step[] {
  const timed = [...queues].flatMap(([area, steps]) => {
    const opened = new Set<PackFile>();
    let spent = 0;
    return steps.map((step) => {
      // Lengths approximate tokens, which are too slow to count for text that may never be shown.
      const label = opened.has(step.packFile) ? 0 : step.packFile.file.path.length + LABEL_LENGTH;
      spent += (label + sum(step.symbols, ({ signature }) => signature.length + LINE_LENGTH)) / step.value;
      opened.add(step.packFile);
      return { step, due: spent / (area?.weight ?? 1) };
    });
  });
  return timed.sort((a, b) => a.due - b.due).map(({ step }) => step);
}

/** Gives every package one signature before any has a second. */
export function addFirstSteps(
  plan: Plan,
  firstSteps: readonly Step[],
  reasons: readonly string[],
  limit: number,
): void {
  for (const { packFile, symbols } of firstSteps)
    plan.addSignatures({ packFile, reasons }, symbols.slice(0, 1), limit);
}

/** Adds the steps in order, and returns whether all of them fitted. */
export function addSteps(
  plan: Plan,
  steps: readonly Step[],
  reasons: readonly string[],
  limit: number,
): boolean {
  let misses = 0;
  let isFilling = false;
  let isComplete = true;
  for (const { packFile, symbols } of steps) {
    // Once a step has not fitted, the last tokens go to files that are already shown, not to fragments of new files.
    if (!plan.admits(packFile.file.path) || (isFilling && !plan.entries.has(packFile.file.path))) continue;
    if (plan.addSignatures({ packFile, reasons }, symbols, limit)) {
      misses = 0;
      continue;
    }
    // With a tiny budget, a few lines are better than none.
    for (const symbol of symbols.length > 1 && plan.entries.size === 0 ? symbols : [])
      plan.addSignatures({ packFile, reasons }, [symbol], limit);
    isComplete = false;
    isFilling = plan.used > limit * 0.9;
    if (++misses > MAX_MISSES) break;
  }
  return isComplete;
}
