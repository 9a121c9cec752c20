import { required, sum } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import type { Run } from "../../core/run.js";
import type { TermMatches, TermQuery } from "../../snapshot/corpus.js";
import type { Sampling } from "../../snapshot/postings/statistics.js";
import type { Snapshot } from "../../snapshot/snapshot.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { Analyser } from "../analyser.js";
import type { AnalysisPool } from "../analysis-pool.js";
import type { IndexedDocument } from "../segment-writer.js";
import { snapshotInMemory } from "../segment-writer.js";
import { distinct } from "../source.js";
import type { View } from "../view.js";
import { type Census, takeCensus } from "./census.js";
import { type Among, chooseFiles, scoreRoughly } from "./choice.js";

export interface SampleContext {
  view: View;
  files: FileSet;
  analyser: Analyser;
  pool: AnalysisPool;
  run: Run;
}

/** The files that look best for one query, indexed in memory, so that it need not wait for the stored index or its lock. */
export class Sample {
  private constructor(
    readonly files: readonly CorpusFile[],
    readonly snapshot: Snapshot,
    private readonly sampling: Sampling,
  ) {}

  static async take(
    { view, files, analyser, pool, run }: SampleContext,
    query: TermQuery,
    among: Among,
  ): Promise<Sample> {
    const terms = new Set(query.variants.flatMap((variant) => [...variant.keys()]));
    const census = await takeCensus({ files, view, pool }, [...terms], run);
    const chosen = chooseFiles(view.table, scoreRoughly(view.table, census, query.variants), among);
    const documents: IndexedDocument[] = [];
    // The largest first, so that the threads end together.
    const bySize = distinct(view.sourcesAt(chosen)).sort((a, b) => b.record.size - a.record.size);
    await analyser.documents(bySize, {}, (document) => void documents.push(document));
    const snapshot = snapshotInMemory(view.table, view.keys, documents);
    const sampled = view.keys.withCopies([...new Set(chosen.map((id) => view.keys.originals[id] as number))]);
    return new Sample(
      sampled.map((id) => view.table.at(id)),
      snapshot,
      samplingOf(census, new Set(chosen)),
    );
  }

  /** Whether it was chosen with all of this query's terms in mind. */
  suits({ variants }: TermQuery): boolean {
    return variants.every((variant) => [...variant.keys()].every((term) => this.sampling.terms.has(term)));
  }

  search(query: TermQuery): TermMatches {
    return this.snapshot.search(query, this.suits(query) ? this.sampling : undefined);
  }
}

/** The sample is rich in the query's terms, so by itself it would take them all for common. */
function samplingOf({ lengths, postings }: Census, chosen: ReadonlySet<number>): Sampling {
  const terms: Sampling["terms"] = new Map();
  for (const [term, pairs] of postings) {
    let [occurrences, chosenOccurrences, chosenFiles] = [0, 0, 0];
    for (let at = 0; at < pairs.length; at += 2) {
      occurrences += pairs[at + 1] as number;
      if (!chosen.has(pairs[at] as number)) continue;
      chosenOccurrences += pairs[at + 1] as number;
      chosenFiles++;
    }
    terms.set(term, {
      documents: ratio(pairs.length / 2, chosenFiles),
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
