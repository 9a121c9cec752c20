import { formatNumber } from "../../src/text/wording.js";
import type { Comparison } from "./compare.js";
import type { Cell, Measure } from "./measures.js";

export interface Report {
  table: string;
  missedTargets: string[];
  /** One line for each answer on which the two sides differ. */
  mismatches: string[];
}

function percent(share: number): string {
  return Number.isNaN(share) ? "none" : `${(share * 100).toFixed(2)}%`;
}

function spell(cell: Cell): string {
  return typeof cell === "number" ? formatNumber(cell) : percent(cell.share);
}

/** Returns the target that a cell misses. An undefined share (0 of 0) misses every target. */
function missedTarget(cell: Cell): string | undefined {
  if (typeof cell === "number") return undefined;
  const { share, atLeast, atMost } = cell;
  if (atLeast !== undefined && !(share >= atLeast)) return `at least ${percent(atLeast)}`;
  return atMost !== undefined && !(share <= atMost) ? `at most ${percent(atMost)}` : undefined;
}

/** The first row is the heading, and all but the first column are figures. */
function markdownTable(rows: readonly string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width, column) => (column === 0 ? "-" : ":").padStart(width, "-"));
  const pad = (cell: string, column: number): string =>
    cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return rows
    .toSpliced(1, 0, rule)
    .map((row) => `| ${row.map(pad).join(" | ")} |`)
    .join("\n");
}

/** Undefined when the measure applies to none of the repositories. */
export function reportOn(measure: Measure, comparisons: readonly Comparison[]): Report | undefined {
  const rows = comparisons
    .filter(({ repository }) => measure.languages?.includes(repository.language) ?? true)
    .map((comparison) => ({ name: comparison.repository.name, ...measure.take(comparison) }));
  if (!rows[0]) return undefined;
  const table = markdownTable([
    ["Repository", ...Object.keys(rows[0].cells)],
    ...rows.map(({ name, cells }) => [name, ...Object.values(cells).map(spell)]),
  ]);
  const missedTargets = rows.flatMap(({ name, cells }) =>
    Object.entries(cells).flatMap(([heading, cell]) => {
      const target = missedTarget(cell);
      return target
        ? `${name}: ${measure.name}, ${heading}: ${spell(cell)}, and the target is ${target}`
        : [];
    }),
  );
  const mismatches = rows.flatMap(({ name, verdicts }) =>
    verdicts
      .filter(({ outcome }) => outcome !== "found" && outcome !== "right")
      .map(
        ({ outcome, path, line, what }) =>
          `${name} ${measure.name.toLowerCase()} ${outcome} ${path}:${line} ${what}`,
      ),
  );
  return { table: `### ${measure.name}\n\n${table}\n`, missedTargets, mismatches };
}

export function notesOn({ repository: { name }, files, leftOut }: Comparison): string[] {
  return [
    ...leftOut.map(({ path, reason }) => `${name} files left-out ${path} ${reason}`),
    ...files.flatMap(({ path, actual }) =>
      actual.problem ? `${name} files partial ${path} ${actual.problem}` : [],
    ),
  ];
}
