import { required, sum } from "../../core/collections.js";
import { partOf } from "../../core/derived.js";
import { rolesOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import type { Run } from "../../core/run.js";
import type { TermMatches, TermQuery } from "../../snapshot/corpus.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { MemoryIndex } from "../../store/postings/memory-index.js";
import type { Spread } from "../../store/postings/scoring.js";
import type { IndexedContent } from "../../store/postings/segments.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { Analyser } from "../analyser.js";
import type { AnalysisPool } from "../analysis-pool.js";
import { distinct, type Source } from "../source.js";
import { termMatchesOf } from "../term-matches.js";
import type { View } from "../view.js";
import { type Census, takeCensus } from "./census.js";
import { type Among, chooseFiles, scoreRoughly } from "./choice.js";

interface Ground {
  view: View;
  files: FileSet;
  analyser: Analyser;
  pool: AnalysisPool;
  run: Run;
}

/** The files that look best for one query, indexed in memory, so that it need not wait for the stored index or its lock. */
export class Sample {
  private constructor(
    private readonly table: FileTable,
    readonly files: readonly CorpusFile[],
    private readonly keys: readonly string[],
    private readonly index: MemoryIndex,
    private readonly spread: Spread,
  ) {}

  static async take(
    { view, files, analyser, pool, run }: Ground,
    query: TermQuery,
    among: Among,
  ): Promise<Sample> {
    const terms = new Set(query.readings.flatMap((reading) => [...reading.keys()]));
    const census = await takeCensus({ files, sources: view.sources, pool }, [...terms], run);
    const chosen = chooseFiles(view.files, scoreRoughly(view.files, census, query.readings), among);
    const sources = chosen.map((index) => view.sources[index] as Source);
    const contents: IndexedContent[] = [];
    // The largest first, so that the threads end together.
    const bySize = distinct(sources).sort((a, b) => b.record.size - a.record.size);
    await analyser.postings(bySize, {}, async (content) => void contents.push(content));
    return new Sample(
      view.table,
      partOf(
        view.files,
        sources.map(({ file }) => file),
      ),
      sources.map(({ searchKey }) => searchKey),
      new MemoryIndex(contents),
      spreadOf(census, new Set(chosen)),
    );
  }

  /** Whether it was chosen with all of this query's terms in mind. */
  suits({ readings }: TermQuery): boolean {
    return readings.every((reading) => [...reading.keys()].every((term) => this.spread.terms.has(term)));
  }

  search(query: TermQuery): TermMatches {
    const spread = this.suits(query) ? this.spread : undefined;
    return termMatchesOf(
      this.table,
      this.files,
      this.index.search({ keys: this.keys, roles: rolesOf(this.files) }, query, spread),
    );
  }
}

/** The sample is rich in the query's terms, so by itself it would take them all for common. */
function spreadOf({ lengths, holders }: Census, chosen: ReadonlySet<number>): Spread {
  const terms: Spread["terms"] = new Map();
  for (const [term, pairs] of holders) {
    let [occurrences, chosenOccurrences, chosenHolders] = [0, 0, 0];
    for (let at = 0; at < pairs.length; at += 2) {
      occurrences += pairs[at + 1] as number;
      if (!chosen.has(pairs[at] as number)) continue;
      chosenOccurrences += pairs[at + 1] as number;
      chosenHolders++;
    }
    terms.set(term, {
      documents: ratio(pairs.length / 2, chosenHolders),
      words: ratio(occurrences, chosenOccurrences),
    });
  }
  const chosenWords = sum(chosen, (file) => required(lengths[file], "a length"));
  return {
    documents: ratio(lengths.length, chosen.size),
    words: ratio(sum(lengths, Number), chosenWords),
    terms,
  };
}

function ratio(whole: number, part: number): number {
  return part === 0 ? 1 : whole / part;
}
