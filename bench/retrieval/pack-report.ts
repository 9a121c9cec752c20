import { sum } from "../../src/core/collections.js";
import { formatNumber } from "../../src/text/wording.js";
import { mean } from "./averages.js";
import { BUDGETS, PACK_MEASURES, type PackScores } from "./metrics.js";
import type { Measured } from "./outcome.js";

function percent(values: readonly (number | boolean)[]): string {
  const share = mean(values.map(Number));
  return share === undefined ? "n/a" : `${(share * 100).toFixed(1)}%`;
}

/** What packs show, how honest their confidence is, and what the tasks phase lists. Each table has a heading row. */
export function packTables(cases: readonly Measured[]): string[][][] {
  const tables = [shownTable(cases), confidenceTable(cases), tasksTable(cases)];
  return tables.filter((rows) => rows.length > 1);
}

/** The mean of each of `PACK_MEASURES`, as a percentage. */
export function packCells(scores: readonly PackScores[string][]): string[] {
  return PACK_MEASURES.map((measure) => percent(scores.flatMap((each) => each[measure] ?? [])));
}

function shownTable(cases: readonly Measured[]): string[][] {
  const rowsOf = (name: string, all: readonly (PackScores | undefined)[]): string[][] =>
    BUDGETS.flatMap((budget) => {
      const scores = all.flatMap((each) => each?.[budget] ?? []);
      return scores.length > 0 ? [[`${name}, ${formatNumber(budget)}`, ...packCells(scores)]] : [];
    });
  const [ours, plain] = [cases.map(({ packs }) => packs), cases.map(({ baselinePacks }) => baselinePacks)];
  return [["Pack", ...PACK_MEASURES], ...rowsOf("repobrief", ours), ...rowsOf("BM25 baseline", plain)];
}

/** The largest pack is judged, or else the first ten results. */
function confidenceTable(cases: readonly Measured[]): string[][] {
  const isRight = ({ packs, gold }: Measured): boolean => {
    const files = Object.values(packs ?? {}).at(-1)?.Files;
    return files === undefined ? gold.some(({ rank }) => rank > 0 && rank <= 10) : files > 0;
  };
  const strangers = cases.flatMap(({ stranger }) => stranger ?? []);
  const rows = ["high", "medium", "low"].map((level) => [
    level,
    percent(cases.map(({ assessment }) => assessment.confidence === level)),
    percent(cases.filter(({ assessment }) => assessment.confidence === level).map(isRight)),
    percent(strangers.map(({ confidence }) => confidence === level)),
  ]);
  const flagged = (all: readonly Measured["assessment"][]): string =>
    percent(all.map(({ confidence, unmatched }) => confidence === "low" || unmatched.length > 0));
  return [
    ["Confidence", "Cases", "With a right file", "Other repositories' tasks"],
    ...rows,
    ["low, or a word unmatched", flagged(cases.map(({ assessment }) => assessment)), "", flagged(strangers)],
  ];
}

function tasksTable(cases: readonly Measured[]): string[][] {
  const lists = cases.flatMap(({ toTouch }) => toTouch ?? []);
  const [listed, right] = [sum(lists, (each) => each.listed), sum(lists, (each) => each.right)];
  const row = ["tasks", (listed / lists.length).toFixed(1), percent([right / listed])];
  return [["Phase", "Files listed", "Of those, edited"], ...(lists.length > 0 ? [row] : [])];
}
