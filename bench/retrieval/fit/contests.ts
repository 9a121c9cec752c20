import { overlaps } from "../../../src/core/ranges.js";
import { weightsFor } from "../../../src/rank/weights.js";
import { parseQuery } from "../../../src/retrieve/query/query.js";
import { NEEDS_VECTORS, SIGNALS } from "../../../src/retrieve/signals.js";
import type { Measures, Sample, SampleChunk } from "../samples.js";
import type { Column, Contest, Row } from "./surface.js";

/**
 * The strength of regularisation. Priors and rare signals have few examples and need large weights, so they get less.
 */
const STIFFNESS = { match: 2, rare: 0.25 };
/** A case with several answers weighs more than a case with one, but less than in proportion. */
const SHARING = 0.7;

export const FITTED_NAMES: readonly string[] = Object.entries(SIGNALS).flatMap(([name, { weight, isSet }]) =>
  weight === undefined && !isSet ? name : [],
);

/** Fits either the signals that need vectors or the others, and holds the rest. */
export function modelOf(stage: "words" | "meaning"): Column[] {
  return FITTED_NAMES.flatMap((name) => {
    const { isPrior = false, isGated = false } = SIGNALS[name] ?? {};
    const stiffness = isPrior || isGated ? STIFFNESS.rare : STIFFNESS.match;
    const isHeld = NEEDS_VECTORS.includes(name) !== (stage === "meaning");
    const column = { isPositive: !isPrior, stiffness, isHeld };
    return [column, column];
  });
}

/** Builds a case's contests: one among its files, and one among the chunks of each file with known wanted lines. */
export function contestsOf({ case: labels, files }: Sample, weight: number): Contest[] {
  const { length } = parseQuery(labels.query);
  const fixed = weightsFor(length, {});
  const contest = <T extends { measures: Measures }>(
    all: readonly T[],
    wanted: readonly T[],
    share: number,
  ): Contest[] => {
    const others = all.filter((each) => !wanted.includes(each));
    if (wanted.length === 0 || others.length === 0) return [];
    const rows = (some: readonly T[]): Row[] => some.map(({ measures }) => rowOf(measures, length, fixed));
    return [
      { wanted: rows(wanted), others: rows(others), weight: (weight * share) / wanted.length ** SHARING },
    ];
  };
  const gold = labels.targets?.map(({ path }) => path) ?? labels.gold_files;
  const goldFiles = files.filter(({ path }) => gold.includes(path));
  const amongChunks = goldFiles.flatMap(({ path, chunks }) => {
    const spans = (labels.gold_spans ?? []).filter((span) => span.path === path);
    const changed = chunks.filter((chunk) =>
      spans.some(({ start, end }) => overlaps(chunk, { startLine: start, endLine: end })),
    );
    // Imports change because other code does, and nobody searches for them.
    const inBody = changed.filter(({ measures }: SampleChunk) => !measures["chunk-header"]);
    return contest(chunks, inBody.length > 0 ? inBody : changed, 1 / gold.length);
  });
  return [...contest(files, goldFiles, 1), ...amongChunks];
}

function rowOf(measures: Measures, length: number, fixed: ReadonlyMap<string, number>): Row {
  const row = { columns: [] as number[], values: [] as number[], offset: 0 };
  for (const [name, measure] of Object.entries(measures)) {
    const at = FITTED_NAMES.indexOf(name);
    // `chunk-rest` follows from the order of the chunks, so it cannot help to decide it.
    if (at < 0 && name !== "chunk-rest") row.offset += measure * (fixed.get(name) ?? 0);
    for (const [side, share] of at < 0 ? [] : [1 - length, length].entries()) {
      if (share === 0) continue;
      row.columns.push(at * 2 + side);
      row.values.push(measure * share);
    }
  }
  return row;
}
