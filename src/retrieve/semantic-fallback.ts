import { getOrCreate, maxOf, sum } from "../core/collections.js";
import type { Nearness } from "../snapshot/meaning.js";
import { KeyWords } from "./query/key-words.js";
import type { Search, Seed } from "./retriever.js";
import { type FileSignal, NEEDS_VECTORS } from "./signals.js";

/** Each pair is where doubt of the words begins, and where it is whole. */
const DOUBTED = { lack: [1 / 3, 1 / 2], score: [9, 6] } as const;
const NAME_SIGNALS = [
  "name-parts",
  "name-in-title",
  "name-in-text",
  "defines-word",
  "defines-title",
] as const;

/**
 * Words are the better guide when they find something, and mislead when they do not. So as far as they are in
 * doubt, this step adds to what is near in meaning, and takes back what words gave.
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

  // With few vectors, there is little to put in the words' place.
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

/** From 0 to 1. Doubt takes both: the best chunks lack much of the title, and no file scores well without vectors. */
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
