import { sum } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import { roleOf } from "../core/file-role.js";
import type { Findings } from "../retrieve/findings.js";
import type { Query } from "../retrieve/query/query.js";
import { SIGNALS } from "../retrieve/signals.js";
import { measurePath } from "./priors.js";
import { type Signal, signalOf } from "./weights.js";

/** Tells generated and vendored files. Some are known as such only once `inspect` has read them. */
export interface Collapsing {
  reasonFor(file: CorpusFile): string | undefined;
  inspect(files: readonly CorpusFile[]): Promise<unknown>;
}

/** Adds up what has been measured of each file. */
export class FileScores {
  /** What each relative signal is divided by. */
  readonly #scales = new Map<string, number>();
  readonly #admitted = new Set<number>();

  constructor(
    private readonly findings: Findings,
    private readonly query: Query,
    private readonly weights: ReadonlyMap<string, number>,
    private readonly collapser: Collapsing,
  ) {
    const { files, columns } = findings;
    const rivals = [...findings.found].filter((index) => {
      const role = roleOf((files[index] as CorpusFile).path);
      return (
        role === "source" || (role === "test" && query.wantsTests) || (role === "doc" && query.wantsDocs)
      );
    });
    for (const [name, column] of columns) {
      if (!SIGNALS[name]?.relative) continue;
      const bestOf = (indexes: Iterable<number>): number => {
        let best = 0;
        for (const index of indexes) best = Math.max(best, column[index] as number);
        return best;
      };
      // Where the code barely matches, measuring against it would blow up a test's value.
      this.#scales.set(name, Math.max(bestOf(rivals), bestOf(findings.found) / 1.25) || 1);
    }
  }

  /** The candidates, best first by what is known so far. */
  order(): CorpusFile[] {
    const { findings } = this;
    for (const index of findings.found) this.#admit(index);
    const ranked = Array.from(findings.found, (index) => ({ index, score: 0 }));
    for (const [name, column] of findings.columns) {
      const weight = (this.weights.get(name) ?? 0) / (this.#scales.get(name) ?? 1);
      if (weight !== 0) for (const each of ranked) each.score += (column[each.index] as number) * weight;
    }
    return ranked
      .sort((a, b) => b.score - a.score || a.index - b.index)
      .map(({ index }) => findings.files[index] as CorpusFile);
  }

  /** A file's score, made from its explanation. */
  explain({ path }: CorpusFile): { score: number; signals: Signal[] } {
    const index = this.findings.indexOf(path) ?? -1;
    const signals = Object.keys(SIGNALS).flatMap((name) => {
      const raw = (this.findings.columns as ReadonlyMap<string, Float64Array>).get(name)?.[index];
      return raw ? signalOf(name, raw / (this.#scales.get(name) ?? 1), this.weights.get(name) ?? 0) : [];
    });
    return { score: sum(signals, ({ value }) => value), signals };
  }

  /** A header can show a file to be generated. */
  async readHeader(file: CorpusFile): Promise<void> {
    await this.collapser.inspect([file]);
    this.#noteCollapsed(file);
  }

  #noteCollapsed(file: CorpusFile): void {
    if (this.collapser.reasonFor(file)) this.findings.measure("collapsed", file.path, 1);
  }

  #admit(index: number): void {
    if (this.#admitted.has(index)) return;
    this.#admitted.add(index);
    const { findings, query } = this;
    const file = findings.files[index] as CorpusFile;
    // The test and the document of a target are wanted, whatever the query's words.
    const wantsTests = query.wantsTests || Boolean(findings.columns.get("target-test")?.[index]);
    const wantsDocs = query.wantsDocs || Boolean(findings.columns.get("target-doc")?.[index]);
    measurePath(findings, file, { wantsTests, wantsDocs, asksFor: query.asksFor });
    this.#noteCollapsed(file);
  }
}
