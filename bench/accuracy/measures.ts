import { sum } from "../../src/core/collections.js";
import { formatNumber } from "../../src/text/wording.js";
import type { Comparison } from "./compare.js";
import type { Inheritance } from "./facts.js";
import type { Language } from "./oracle.js";
import { BUDGET_SHARE } from "./ours.js";
import {
  count,
  judgeDeclarations,
  judgeHierarchy,
  judgeImports,
  judgeReferences,
  precision,
  recall,
  type Verdict,
} from "./score.js";

/** A table cell: a count, or a share with an optional target. */
export type Cell = number | { share: number; atLeast?: number; atMost?: number };

/** One table of the report. */
export interface Measure {
  name: string;
  /** The languages that the measure applies to. Default: all of them. */
  languages?: readonly Language[];
  take(comparison: Comparison): { cells: Record<string, Cell>; verdicts: Verdict[] };
}

function unanswered(answers: readonly { targets: unknown }[] = []): number {
  return sum(answers, ({ targets }) => Number(targets === null));
}

/** Both directions are judged, and guesses count, since `refs` lists them. */
function hierarchyMeasure(name: string, list: Inheritance["list"]): Measure {
  return {
    name,
    languages: ["typescript", "go", "java"],
    take: ({ files, hierarchy }) => {
      const judge = (wanted: Inheritance["direction"]): Verdict[] =>
        judgeHierarchy(
          files,
          list,
          hierarchy.filter(({ direction }) => direction === wanted),
        );
      const [down, up] = [judge("down"), judge("up")];
      const cells = {
        Relations: count(down, "found", "missed"),
        "Precision from the base": { share: precision(down), atLeast: 0.97 },
        "Recall from the base": { share: recall(down), atLeast: 0.9 },
        "Precision from the heir": { share: precision(up), atLeast: 0.97 },
        "Recall from the heir": { share: recall(up), atLeast: 0.9 },
        "Ours, unjudged": count(down, "unjudged"),
      };
      const verdicts = new Map([...down, ...up].map((each) => [`${each.outcome} ${each.what}`, each]));
      return { cells, verdicts: [...verdicts.values()] };
    },
  };
}

export const MEASURES: readonly Measure[] = [
  {
    name: "Declarations",
    take: ({ files, leftOut }) => {
      const verdicts = files.flatMap(judgeDeclarations);
      const cells = {
        Files: files.length,
        "Left out": leftOut.length,
        Partial: sum(files, ({ actual }) => Number(actual.problem !== undefined)),
        Declarations: count(verdicts, "found", "missed"),
        Missed: count(verdicts, "missed"),
        Wrong: count(verdicts, "wrong"),
        Recall: { share: recall(verdicts), atLeast: 0.99 },
        Precision: { share: precision(verdicts), atLeast: 0.99 },
      };
      return { cells, verdicts };
    },
  },
  {
    name: "Imports",
    languages: ["typescript", "python", "go"],
    take: ({ files }) => {
      const verdicts = files.flatMap(judgeImports);
      const cells = {
        Edges: count(verdicts, "found", "missed"),
        Recall: { share: recall(verdicts), atLeast: 0.98 },
        Precision: { share: precision(verdicts), atLeast: 0.98 },
        "Imports with no answer": sum(files, ({ expected }) => unanswered(expected.imports)),
        "Our edges for those": count(verdicts, "unjudged"),
      };
      return { cells, verdicts };
    },
  },
  {
    name: "References",
    languages: ["typescript", "go"],
    take: ({ files }) => {
      const verdicts = files.flatMap((file) => judgeReferences(file, ["resolved"]));
      const withGuesses = files.flatMap((file) => judgeReferences(file, ["resolved", "guessed"]));
      const cells = {
        References: count(verdicts, "found", "missed"),
        Precision: { share: precision(verdicts), atLeast: 0.97 },
        Recall: { share: recall(verdicts) },
        "Precision with guesses": { share: precision(withGuesses) },
        "Recall with guesses": { share: recall(withGuesses) },
        "Ours, unjudged": count(verdicts, "unjudged"),
        "Files not checked": sum(files, ({ expected }) => Number(!expected.references)),
      };
      return { cells, verdicts };
    },
  },
  hierarchyMeasure("Implementations", "implementations"),
  hierarchyMeasure("Overrides", "overrides"),
  {
    name: "Size",
    take: ({ sizes: { sourceTokens, whole, budgeted } }) => {
      const cells = {
        "Source tokens": sourceTokens,
        "Whole map": { share: whole.tokens / sourceTokens, atMost: 0.2 },
        [`At a budget of ${formatNumber(BUDGET_SHARE * 100)}%`]: { share: budgeted.tokens / sourceTokens },
        "Exported symbols": whole.exported,
        "Shown at that budget": budgeted.exported,
      };
      return { cells, verdicts: [] };
    },
  },
];
