import { groupBy, maxOf, sum } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { type CodeSymbol, qualifiedName } from "../../core/outline.js";
import { byPath, depthOf, folderOf, isWithin } from "../../core/paths.js";
import type { Graph } from "../../graph/graph.js";
import type { PackFile } from "../plan/pack-file.js";
import { type Area, isAuxiliary } from "./areas.js";
import type { ValuedSymbol } from "./symbol-values.js";

/** Signatures of one file that are added together. */
export interface Step {
  packFile: PackFile;
  symbols: CodeSymbol[];
}

export interface ValuedStep extends Step {
  value: number;
}

/** A file and its symbols, the most informative first. */
export interface ValuedFile {
  packFile: PackFile;
  area: Area | undefined;
  symbols: ValuedSymbol[];
}

/** A file's first step combines this many steps, since a single line says too little. */
const FIRST_BATCH = 4;
/** A file is judged by this many of its best symbols. */
const TOP_SYMBOLS = 8;
/** Each further step of a file is worth this much less, so that a large file cannot take the whole budget. */
const CROWDING = 0.035;
/** Up to this many fields are shown together, since a single field would seem to be the whole type. */
const MAX_RECORD = 10;
/** Helper files are used everywhere, and say little of what the project does. */
const HELPERS = /(^|[/_.-])(utils?|helpers?|common|compat|constants)[./]/i;

/** Orders an area's signatures by value. A file's weight scales all its signatures, which keeps them together. */
export function stepsOf(listings: readonly ValuedFile[], graph: Graph): ValuedStep[] {
  const weighed = listings.map((listing) => ({ listing, weight: weightOf(listing, graph) }));
  // Variants of one file, as for several platforms, define the same names.
  const seen = new Set<string>();
  for (const each of weighed.sort((a, b) => b.weight - a.weight)) {
    const { packFile, symbols } = each.listing;
    const names = symbols.map(({ symbol }) => `${folderOf(packFile.file.path)} ${qualifiedName(symbol)}`);
    if (sum(names, (name) => Number(seen.has(name))) > names.length / 2) each.weight /= 4;
    for (const name of names) seen.add(name);
  }
  const best = maxOf(weighed.map(({ weight }) => weight));
  return weighed
    .flatMap(({ listing, weight }) =>
      fileSteps(listing).map((step) => ({ ...step, value: (step.value * weight) / best })),
    )
    .sort((a, b) => b.value - a.value || byPath(a.packFile.file, b.packFile.file));
}

function weightOf({ packFile: { file }, area, symbols }: ValuedFile, graph: Graph): number {
  const { path, size } = file;
  const isOutside = (user: string): boolean =>
    !isWithin(user, area?.folder || path) || roleOf(user) !== "source";
  const isStart = path === area?.owner?.entries[0] && symbols.some(({ symbol }) => symbol.name === "main");
  const within = folderOf(path).slice(area?.folder.length ?? 0);
  const factors = [
    Math.sqrt(sum(symbols.slice(0, TOP_SYMBOLS), ({ value }) => value ** 2)),
    size ** 0.15,
    // Users outside the area, including tests and examples, show what the area is for.
    1 + Math.log1p(sum(graph.dependentsOf(path), (link) => Number(isOutside(link.path)))) / 5,
    1 + Math.log1p(graph.centralityOf(path)) / 20,
    isAuxiliary(within) || HELPERS.test(path) ? 0.7 : 1,
    // Deeply nested files are mostly detail.
    0.88 ** Math.min(4, depthOf(within)),
    isStart ? 3 : 1,
  ];
  return factors.reduce((product, factor) => product * factor);
}

function fileSteps({ packFile, symbols }: ValuedFile): ValuedStep[] {
  const isField = ({ kind, container }: CodeSymbol): boolean =>
    container !== undefined &&
    (kind === "property" || packFile.outline.symbols[container]?.kind === "interface");
  const records = groupBy(
    symbols.filter(({ symbol }) => isField(symbol)),
    ({ symbol }) => symbol.container,
  );
  const steps = symbols.flatMap((each) => {
    const record = isField(each.symbol) ? records.get(each.symbol.container) : undefined;
    const group = record && record.length <= MAX_RECORD ? record : [each];
    if (group[0] !== each) return [];
    return {
      packFile,
      symbols: group.map(({ symbol }) => symbol),
      value: sum(group, ({ value }) => value) / group.length,
    };
  });
  const ranked = steps
    .sort((a, b) => b.value - a.value)
    .map((step, rank) => ({ ...step, value: step.value / (1 + rank * CROWDING) }));
  const firstBatch = ranked.slice(0, FIRST_BATCH).flatMap((step) => step.symbols);
  return [
    ...ranked.slice(0, 1).map((first) => ({ ...first, symbols: firstBatch })),
    ...ranked.slice(FIRST_BATCH),
  ];
}
