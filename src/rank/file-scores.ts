import { getOrCreate } from "../core/collections.js";
import { FILE_ROLES, type FileRole } from "../core/file-role.js";
import type { FileId } from "../core/files.js";
import { bestFirst } from "../core/numbers.js";
import type { CandidateFile } from "../retrieve/candidate-file.js";
import { type Column, MutableColumn } from "../retrieve/column.js";
import type { Findings } from "../retrieve/findings.js";
import type { Query } from "../retrieve/query/query.js";
import type { Measures } from "../retrieve/retriever.js";
import { FILE_SIGNALS, type FileSignal, SIGNALS } from "../retrieve/signals.js";
import { type Signal, signalOf } from "./weights.js";

/** Tracks which files are generated or vendored. */
export interface Collapsing {
  /** Nonzero at the id of each file that is known to be collapsed. */
  readonly collapsed: Uint8Array;
  recordHeader(id: FileId, isGenerated: boolean): void;
}

/** A relative signal is scaled by its best value in these groups of files. Group 0 holds the non-candidates. */
const [OTHER_ROLE, WANTED_ROLE, GROUP_COUNT] = [1, 2, 3];
const SIGNAL_NAMES = Object.keys(FILE_SIGNALS) as FileSignal[];

interface MeasuredSignal {
  name: FileSignal;
  column: Column;
  scale: number;
  weight: number;
}

/** Computes each file's score as the weighted sum of its signals. */
export class FileScores {
  /** What each relative signal is divided by. */
  readonly #scales = new Map<string, number>();
  /** The weighted sum of the immutable columns in `#summed`, kept so that each is added only once. */
  readonly #fixedTotals: Float64Array;
  readonly #summed = new Set<Column>();
  #signals: MeasuredSignal[] = [];

  constructor(
    private readonly findings: Findings,
    query: Query,
    private readonly weights: ReadonlyMap<string, number>,
    private readonly collapser: Collapsing,
  ) {
    const { files, roles } = findings.table;
    const groupOfRole = FILE_ROLES.map((role) =>
      role === "source" || (role === "test" && query.wantsTests) || (role === "doc" && query.wantsDocs)
        ? WANTED_ROLE
        : OTHER_ROLE,
    );
    const [found, groups] = [findings.found.filled, new Uint8Array(files.length)];
    for (let at = 0; at < found.length; at++)
      groups[found[at] as number] = groupOfRole[roles[found[at] as number] as number] as number;
    for (const [name, column] of findings.columns) {
      if (!SIGNALS[name]?.relative) continue;
      const [, other = 0, wanted = 0] = column.maxByGroup(groups, GROUP_COUNT);
      // When the source code barely matches, scaling by it alone would inflate the values of tests.
      this.#scales.set(name, Math.max(wanted, other / 1.25) || 1);
    }
    const [{ collapsed }, column] = [collapser, findings.column("collapsed")];
    for (let id = 0; id < collapsed.length; id++) if (collapsed[id]) column.set(id, 1);
    this.#fixedTotals = new Float64Array(files.length);
  }

  /** Returns the candidates, best first by the signals measured so far. */
  order(role?: FileRole): Iterator<FileId> & Iterable<FileId> {
    const { columns, found, table } = this.findings;
    const add = (name: FileSignal, column: Column, totals: Float64Array): void => {
      const weight = (this.weights.get(name) ?? 0) / (this.#scales.get(name) ?? 1);
      if (weight !== 0) column.addTo(totals, weight);
    };
    for (const [name, column] of columns) {
      if (column instanceof MutableColumn || this.#summed.has(column)) continue;
      this.#summed.add(column);
      add(name, column, this.#fixedTotals);
    }
    const scores = this.#fixedTotals.slice();
    for (const [name, column] of columns) if (!this.#summed.has(column)) add(name, column, scores);

    const ids = found.filled.slice();
    if (!role) return bestFirst(ids, scores);
    const [roles, wanted] = [table.roles, FILE_ROLES.indexOf(role)];
    let count = 0;
    for (let at = 0; at < ids.length; at++)
      if (roles[ids[at] as number] === wanted) ids[count++] = ids[at] as number;
    return bestFirst(ids.subarray(0, count), scores);
  }

  /** Returns the score of each file, which is the sum of the signals that `explain` lists. */
  scoresOf(ids: readonly FileId[]): Float64Array {
    const scores = new Float64Array(ids.length);
    this.#forEachMeasure(ids, (at, _name, measure, weight) => {
      (scores[at] as number) += measure * weight;
    });
    return scores;
  }

  /** Returns the scaled but unweighted value of each signal for these files. */
  measuresOf(ids: readonly FileId[]): Measures {
    const columns = new Map<string, Float64Array>();
    this.#forEachMeasure(ids, (at, name, measure) => {
      getOrCreate(columns, name, () => new Float64Array(ids.length))[at] = measure;
    });
    return columns;
  }

  explain(id: FileId): Signal[] {
    const signals: Signal[] = [];
    this.#forEachMeasure([id], (_at, name, measure, weight) => signals.push(signalOf(name, measure, weight)));
    return signals;
  }

  /** Reports a "generated" header to the collapser, which decides, since a request or attribute can overrule it. */
  recordHeader({ id, features }: CandidateFile): void {
    this.collapser.recordHeader(id, features.hasGeneratedHeader);
    if (this.collapser.collapsed[id]) this.findings.measureAt("collapsed", id, 1);
  }

  /** The signals that have been measured so far, in a fixed order. A signal's column is never replaced. */
  #measured(): readonly MeasuredSignal[] {
    const { columns } = this.findings;
    if (this.#signals.length !== columns.size)
      this.#signals = SIGNAL_NAMES.filter((name) => columns.has(name)).map((name) => ({
        name,
        column: columns.get(name) as Column,
        scale: this.#scales.get(name) ?? 1,
        weight: this.weights.get(name) ?? 0,
      }));
    return this.#signals;
  }

  #forEachMeasure(
    ids: readonly FileId[],
    visit: (at: number, name: FileSignal, measure: number, weight: number) => void,
  ): void {
    for (const { name, column, scale, weight } of this.#measured()) {
      for (let at = 0; at < ids.length; at++) {
        const value = column.at(ids[at] as number);
        if (value) visit(at, name, value / scale, weight);
      }
    }
  }
}
