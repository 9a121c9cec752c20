import type { Signal } from "../rank/weights.js";

/** The sum behind a score, a term a line, from the largest gain to the largest loss. */
export function explainScore(score: number, signals: readonly Signal[]): string[] {
  const terms = signals.filter(({ value }) => value !== 0).sort((a, b) => b.value - a.value);
  const column = (value: number, digits: number, width: number): string =>
    value.toFixed(digits).padStart(width);
  return [
    ...terms.map(
      ({ name, measure, weight, value }) =>
        `${column(value, 2, 8)} = ${column(measure, 3, 6)} × ${column(weight, 2, 5)}  ${name}`,
    ),
    `${column(score, 2, 8)} in all`,
  ];
}
