import { groupBy, maxOf } from "../../../core/collections.js";
import { type FromFolder, relativePath } from "../../../core/current-folder.js";
import { type LineRange, qualifiedName, rangeOf } from "../../../core/outline.js";
import { formatRange, mergeRanges, overlaps } from "../../../core/ranges.js";
import { omissionOf } from "../omissions.js";
import type { PackFile } from "../pack-file.js";
import type { Omission, Plan } from "../plan.js";
import { baseRate, baseValue, type Candidate, type Piece } from "./candidates.js";
import type { KnapsackState } from "./state.js";
import type { Tuning } from "./tuning.js";

interface Miss {
  packFile: PackFile;
  range: LineRange;
  reason: string;
  value: number;
}

/** Records the best code that is not shown, best first. */
export async function reportNearMisses(plan: Plan, state: KnapsackState): Promise<void> {
  const { candidates, loader, tuning } = state;
  const files = candidates
    .map((candidate) => ({ file: candidate.file, near: nearPieces(plan, candidate, tuning) }))
    .filter(({ near }) => near.length > 0);
  // Only the files with the best pieces can contribute a listed miss, so the others are not read.
  const bestOf = ({ near }: { near: Piece[] }): number => baseValue(near[0] as Piece);
  const listed = new Set(files.toSorted((a, b) => bestOf(b) - bestOf(a)).slice(0, tuning.nearMisses));
  const misses: Miss[] = [];
  for (const { file, near } of files.filter((each) => listed.has(each)))
    misses.push(...missesOf(plan, await loader.open(file), near, state));
  misses.sort(byValue);
  for (const miss of misses.slice(0, tuning.nearMisses)) {
    const omission = describeMiss(miss);
    plan.omitted.set(omission.target, omission);
  }
}

/** A file's best pieces that are not shown in full, best first. */
function nearPieces(plan: Plan, candidate: Candidate, tuning: Tuning): Piece[] {
  const leastRate = tuning.leastRate * tuning.nearMissRate;
  return candidate.pieces
    .filter((piece) => baseRate(piece, tuning) >= leastRate && plan.unseen(candidate, [piece]).length > 0)
    .sort((a, b) => baseValue(b) - baseValue(a))
    .slice(0, tuning.nearMissesPerFile);
}

function missesOf(
  plan: Plan,
  packFile: PackFile,
  near: readonly Piece[],
  { copies, tuning, corpus }: KnapsackState,
): Miss[] {
  const shown = plan.rangesOf(packFile);
  const identical = copies.identicalTo(packFile);
  if (identical && near[0])
    return [
      {
        packFile,
        range: packFile.lines.all,
        reason: copyReason(identical, corpus),
        value: baseValue(near[0]),
      },
    ];

  const reasonOf = (piece: Piece): string => {
    const original = copies.originalOf(packFile, piece);
    if (original) return copyReason(original, corpus);
    // Opening a file has a cost of its own, which can be what kept a piece out.
    const tokens = piece.tokens + (shown.length > 0 ? 0 : tuning.fileTokens);
    const isWeak = baseRate({ ...piece, tokens }, tuning) < tuning.leastRate;
    const { path } = packFile.file;
    const hasRoom = plan.admits(path) && plan.used + tokens < plan.room * tuning.sourceShare;
    return isWeak || hasRoom ? "matches too weakly" : omissionOf(plan, path).reason;
  };
  return [...groupBy(near, reasonOf)].flatMap(([reason, group]) =>
    plan.unseen(packFile, group).map((range) => {
      const value = maxOf(group.filter((piece) => overlaps(piece, range)).map(baseValue));
      return { packFile, range, reason, value };
    }),
  );
}

function byValue(a: Miss, b: Miss): number {
  return b.value - a.value;
}

function copyReason({ file }: PackFile, place: FromFolder): string {
  return `a copy of code in ${relativePath(place, file.path)}`;
}

function describeMiss({ packFile, range, reason }: Miss): Omission & { target: string } {
  const { path } = packFile.file;
  if (packFile.isWhole([range])) return { path, reason, target: path };
  let { startLine, endLine } = range;
  while (startLine < endLine && packFile.lines.isBlank(startLine)) startLine++;
  while (startLine < endLine && packFile.lines.isBlank(endLine)) endLine--;
  const lines = { startLine, endLine };
  const name = symbolAt(packFile, lines);
  return {
    path,
    reason,
    ranges: [lines],
    target: name ? `${path}#${name}` : `${path}:${formatRange(lines)}`,
  };
}

/** Returns the symbol name that selects exactly these lines. A name also selects overloads and a type's methods. */
function symbolAt({ outline: { symbols } }: PackFile, range: LineRange): string | undefined {
  const isExact = (each: LineRange): boolean =>
    each.startLine === range.startLine && each.endLine === range.endLine;
  const symbol = symbols.find((each) => each.endLine === range.endLine && isExact(rangeOf(each)));
  const name = symbol && qualifiedName(symbol);
  if (!name || !/^[\w.]+$/.test(name)) return undefined;
  const selected = symbols.filter(
    (each) => each.parent === name || (name.endsWith(each.name) && qualifiedName(each) === name),
  );
  return mergeRanges(selected.map(rangeOf)).every(isExact) ? name : undefined;
}
