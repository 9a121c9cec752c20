import { getOrCreate, maxOf, sum } from "../core/collections.js";
import type { Nearness } from "../snapshot/meaning.js";
import { KeyWords } from "./query/key-words.js";
import type { Search, Seed } from "./retriever.js";
import { type FileSignal, NEEDS_VECTORS } from "./signals.js";

/**
 * Doubt in the keyword matches rises from 0 to 1 between the two values of each pair. `lack` is the share of the title
 * that the best chunk lacks, and `score` is the best file's score without vectors.
 */
const DOUBTED = { lack: [1 / 3, 1 / 2], score: [9, 6] } as const;
const NAME_SIGNALS = [
  "name-parts",
  "name-in-title",
  "name-in-text",
  "defines-word",
  "defines-title",
] as const;

/**
 * Keyword matches are the better guide when they are strong, and mislead when they are weak. In proportion to the doubt
 * in them, this step raises the semantic signals and cancels part of the keyword signals.
 */
export function measureSemanticFallback(search: Search, seeds: readonly Seed[], nearness: Nearness): void {
  const { findings } = search;
  const doubt = doubtOf(search, seeds);
  if (doubt === 0) return;
  const totals = new Map<FileSignal, Float64Array>();
  const add = (signal: FileSignal, from: FileSignal, share: number): void =>
    findings.columns.get(from)?.addTo(
      getOrCreate(totals, signal, () => new Float64Array(findings.table.files.length)),
      doubt * share,
    );
  const parts = nearness.cosineOf ? 4.5 : 3;
  add("meaning-unworded", "meaning", 1 / parts);
  add("meaning-unworded", "meaning-file", 2 / parts);
  add("meaning-unworded", "meaning-name", 1.5 / parts);

  // When few files have vectors, less of the keyword score is cancelled, since little could replace it.
  const { coverage } = nearness;
  const bestOf = (signal: FileSignal): number => {
    const column = findings.columns.get(signal);
    if (!column) return 1;
    const [, bestInScope = 0] = column.maxByGroup(findings.inScope, 2);
    return Math.max(maxOf(seeds.map(({ id }) => column.at(id))), bestInScope / 1.25) || 1;
  };
  add("stray-words", "best-chunk-all", (coverage * 2) / 3 / bestOf("best-chunk-all"));
  add("stray-words", "file-all", coverage / 3 / bestOf("file-all"));
  add("stray-names", "path", coverage / 2 / bestOf("path"));
  for (const signal of NAME_SIGNALS) add("stray-names", signal, coverage / 2);
  for (const [signal, values] of totals) findings.setColumn(signal, values);
}

/**
 * Returns the doubt in the keyword matches, from 0 to 1. It is above 0 only if the best chunks lack much of the title
 * and no file scores well without vectors.
 */
function doubtOf({ query, isAlone }: Search, seeds: readonly Seed[]): number {
  if (isAlone) return 1;
  const scores = seeds.map(({ signals }) =>
    sum(signals, ({ name, value }) => (NEEDS_VECTORS.includes(name) ? 0 : value)),
  );
  const ofScore = ramp(maxOf(scores), DOUBTED.score);
  if (ofScore === 0) return 0;
  const [words, total] = [new KeyWords(query.terms.title), sum(query.terms.title.values(), Number) || 1];
  const shares = seeds.flatMap(({ file, chunks }) =>
    chunks.map(({ text }) => words.weigh(`${file.path} ${text}`) / total),
  );
  return ramp(1 - maxOf(shares), DOUBTED.lack) * ofScore;
}

function ramp(value: number, [from, to]: readonly [number, number]): number {
  return Math.min(1, Math.max(0, (value - from) / (to - from)));
}
