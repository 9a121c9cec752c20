import { sum } from "../core/collections.js";
import { FILE_ROLES, type FileRole, rolesOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { bestFirst } from "../core/numbers.js";
import type { Findings } from "../retrieve/findings.js";
import type { Query } from "../retrieve/query/query.js";
import { type FileSignal, SIGNALS } from "../retrieve/signals.js";
import { measurePaths } from "./priors.js";
import { type Signal, signalOf } from "./weights.js";

/** Tells generated and vendored files. Some are known as such only once `inspect` has read them. */
export interface Collapsing {
  reasonFor(file: CorpusFile): string | undefined;
  reasonsAmong(files: readonly CorpusFile[]): (index: number) => string | undefined;
  inspect(files: readonly CorpusFile[]): Promise<unknown>;
}

/** Adds up what has been measured of each file. */
export class FileScores {
  /** What each relative signal is divided by. */
  readonly #scales = new Map<string, number>();
  /** How many of the candidates have had their paths measured. */
  #admitted = 0;

  constructor(
    private readonly findings: Findings,
    private readonly query: Query,
    private readonly weights: ReadonlyMap<string, number>,
    private readonly collapser: Collapsing,
  ) {
    const { files, columns, isFound } = findings;
    const isRivalRole = FILE_ROLES.map((role) =>
      Number(
        role === "source" || (role === "test" && query.wantsTests) || (role === "doc" && query.wantsDocs),
      ),
    );
    const [roles, isRival] = [rolesOf(files), new Uint8Array(files.length)];
    for (const index of findings.found.filled) isRival[index] = isRivalRole[roles[index] as number] as number;
    for (const [name, column] of columns) {
      // Where the code barely matches, measuring against it would blow up a test's value.
      if (SIGNALS[name]?.relative)
        this.#scales.set(name, Math.max(column.max(isRival), column.max(isFound) / 1.25) || 1);
    }
    const reasonAt = collapser.reasonsAmong(files);
    for (let index = 0; index < files.length; index++)
      if (reasonAt(index)) findings.column("collapsed").set(index, 1);
  }

  /** The candidates, best first by what is known now. */
  *order(role?: FileRole): Generator<CorpusFile, void> {
    const { findings } = this;
    const found = findings.found.filled;
    measurePaths(findings, found.subarray(this.#admitted), this.query);
    this.#admitted = found.length;
    const scores = new Float64Array(findings.files.length);
    for (const [name, column] of findings.columns) {
      const weight = (this.weights.get(name) ?? 0) / (this.#scales.get(name) ?? 1);
      if (weight !== 0) column.addTo(scores, weight);
    }
    const roles = rolesOf(findings.files);
    const chosen = role
      ? found.filter((index) => FILE_ROLES[roles[index] as number] === role)
      : found.slice();
    for (const index of bestFirst(chosen, scores)) yield findings.files[index] as CorpusFile;
  }

  /** A file's score, made from its explanation. */
  explain({ path }: CorpusFile): { score: number; signals: Signal[] } {
    const index = this.findings.indexOf(path) ?? -1;
    const signals = Object.keys(SIGNALS).flatMap((name) => {
      const raw = this.findings.columns.get(name as FileSignal)?.at(index);
      return raw ? signalOf(name, raw / (this.#scales.get(name) ?? 1), this.weights.get(name) ?? 0) : [];
    });
    return { score: sum(signals, ({ value }) => value), signals };
  }

  /** A header can show a file to be generated. */
  async readHeader(file: CorpusFile): Promise<void> {
    await this.collapser.inspect([file]);
    if (this.collapser.reasonFor(file)) this.findings.measure("collapsed", file.path, 1);
  }
}
