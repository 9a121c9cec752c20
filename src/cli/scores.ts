import { groupBy, sum } from "../core/collections.js";
import type { Signal } from "../rank/weights.js";
import { SIGNALS } from "../retrieve/signals.js";
import { listSome } from "../text/wording.js";

/** A group of signals with the same description, and what they add to a score together. */
interface Factor {
  words: string;
  value: number;
  /** The signals' names, largest first. They are the keys of `ranking.weights`. */
  names: string[];
}

const [MAX_GAINS, MAX_LOSSES] = [4, 2];
/** Smaller factors are not listed. Scores are log-odds, so 0.5 changes the odds by about two thirds. */
const LEAST_VALUE = 0.5;
const NAMES_LISTED = 2;

const WITHIN_FILE = "other parts of its file match better";

/** The terms that later steps add to a score. They have no entry in `SIGNALS`. */
const OTHER_LABELS: Readonly<Record<string, string>> = {
  "best-in-file": WITHIN_FILE,
  "further-chunk": "its file has results above",
  "in-change": "its odds of being edited with the best matches",
  phase: "the phase needs it",
  flow: "is a hop of the flow",
};

/**
 * Describes a signal in plain words. A chunk's signals only compare it with its file's best chunk, so they form one
 * factor.
 */
export function wordsFor(name: string): string {
  if (name.startsWith("chunk-")) return WITHIN_FILE;
  return SIGNALS[name]?.reason ?? SIGNALS[name]?.label ?? OTHER_LABELS[name] ?? name;
}

/** Explains a score in a few lines: the largest gains, the largest losses, the rest, and their sum. */
export function explainScore(score: number, signals: readonly Signal[]): string[] {
  const factors = factorsOf(signals).sort((a, b) => b.value - a.value);
  const shown = [
    ...factors.filter(({ value }) => value >= LEAST_VALUE).slice(0, MAX_GAINS),
    ...factors.filter(({ value }) => value <= -LEAST_VALUE).slice(-MAX_LOSSES),
  ];
  const rest = score - sum(shown, ({ value }) => value);
  const row = (figure: string, words: string): string => `${figure.padStart(8)}  ${words}`;
  const signed = (value: number): string => (value > 0 ? "+" : "") + value.toFixed(1);
  return [
    ...shown.map(({ words, value, names }) =>
      row(signed(value), names.length > 0 ? `${words} (${listSome(names, NAMES_LISTED)})` : words),
    ),
    ...(Math.abs(rest) >= 0.05 ? [row(signed(rest), "smaller signals")] : []),
    row(score.toFixed(1), "in all"),
  ];
}

function factorsOf(signals: readonly Signal[]): Factor[] {
  const largestFirst = signals
    .filter(({ value }) => value !== 0)
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  return Array.from(
    groupBy(largestFirst, ({ name }) => wordsFor(name)),
    ([words, group]) => ({
      words,
      value: sum(group, ({ value }) => value),
      names: words === WITHIN_FILE ? [] : group.map(({ name }) => name),
    }),
  );
}
