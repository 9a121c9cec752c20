import { setImmediate } from "node:timers/promises";
import { getOrCreate, required, sum } from "../../core/collections.js";
import { both } from "../../core/concurrency.js";
import { SOURCE } from "../../core/file-role.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import type { Run } from "../../core/run.js";
import type { TermMatches, TermQuery } from "../../snapshot/corpus.js";
import { termsOfVariants } from "../../snapshot/corpus.js";
import type { Sampling } from "../../snapshot/postings/statistics.js";
import type { Snapshot } from "../../snapshot/snapshot.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { Analyser } from "../analyser.js";
import type { AnalysisPool } from "../analysis-pool.js";
import type { IndexedDocument } from "../segment-writer.js";
import { snapshotInMemory } from "../segment-writer.js";
import { distinct } from "../source.js";
import type { View } from "../view.js";
import { type Census, CensusTaker } from "./census.js";
import { type Among, type Choice, chooseFiles, scoreRoughly } from "./choice.js";
import type { Haste } from "./haste.js";

export interface SampleContext {
  view: View;
  files: FileSet;
  analyser: Analyser;
  pool: AnalysisPool;
  run: Run;
  haste?: Haste;
  censusTaker?: CensusTaker;
}

/** The deadline is checked after each round of this many files. */
const FILES_PER_ROUND = 8;
/** In a large workspace, parsing may also go on for this share of the time that reading all files took. */
const SHARE_OF_READING = 0.25;

/**
 * An in-memory index of the files that look best for one query. It lets the query run without waiting for the stored
 * index or its lock.
 */
export class Sample {
  private constructor(
    readonly files: readonly CorpusFile[],
    readonly snapshot: Snapshot,
    private readonly ids: ReadonlySet<FileId>,
    private readonly sampling: Sampling,
  ) {}

  static async take(context: SampleContext, query: TermQuery, among: Among): Promise<Sample> {
    const terms = termsOfVariants(query.variants);
    const { view, pool, censusTaker } = context;
    const taker = censusTaker?.covers(terms) ? censusTaker : new CensusTaker(terms, pool);
    const [census] = await both(taker.complete(context), pool.prepare(mainGrammar(view)));
    const readingMs = performance.now() - taker.startedAt;
    const choice = chooseFiles(view.table, scoreRoughly(view.table, census, query.variants), among);
    const parsing = parseInTime(context, choice, readingMs);
    const [{ chosen, documents }] = await both(parsing, indexPathsDuring(parsing, context));
    const snapshot = snapshotInMemory(view.table, view.keys, documents);
    const sampled = view.keys.withCopies([...new Set(chosen.map((id) => view.keys.originals[id] as number))]);
    return new Sample(
      sampled.map((id) => view.table.at(id)),
      snapshot,
      new Set(sampled),
      samplingOf(census, new Set(chosen)),
    );
  }

  has(id: FileId): boolean {
    return this.ids.has(id);
  }

  /** Whether the sample was chosen with all of this query's terms. */
  suits({ variants }: TermQuery): boolean {
    return variants.every((variant) => [...variant.keys()].every((term) => this.sampling.terms.has(term)));
  }

  search(query: TermQuery): TermMatches {
    return this.snapshot.search(query, this.suits(query) ? this.sampling : undefined);
  }
}

/** Parses the chosen files until the deadline, or all of them without `haste`. `chosen` is sorted by id. */
async function parseInTime(
  { view, analyser, haste }: SampleContext,
  { ids, least }: Choice,
  readingMs: number,
): Promise<{ chosen: FileId[]; documents: IndexedDocument[] }> {
  const [documents, keys] = [[] as IndexedDocument[], new Set<string>()];
  const allowedMs =
    haste && haste.parsingMs > 0 ? Math.max(haste.parsingMs, readingMs * SHARE_OF_READING) : 0;
  const deadline = performance.now() + allowedMs;
  let done = 0;
  for (let end = haste ? least : ids.length; done < ids.length; end += FILES_PER_ROUND) {
    const sources = distinct(view.sourcesAt(ids.slice(done, end))).filter(({ key }) => !keys.has(key));
    for (const { key } of sources) keys.add(key);
    // The largest files go first, so that the threads finish together.
    sources.sort((a, b) => b.record.size - a.record.size);
    await analyser.documents(sources, {}, (document) => void documents.push(document));
    done = end;
    if (performance.now() >= deadline) break;
  }
  return { chosen: ids.slice(0, done).sort((a, b) => a - b), documents };
}

/** Computes the paths' fields, which the query needs next, for as long as this thread would only wait. */
async function indexPathsDuring(parsing: Promise<unknown>, { view }: SampleContext): Promise<void> {
  const steps = view.table.paths.complete();
  const ended = Promise.allSettled([parsing]).then(() => true);
  while (!(await Promise.race([ended, setImmediate(false)]))) if (steps.next().done) return;
}

/** Returns the grammar of the main source language, which the sample almost certainly needs. */
function mainGrammar(view: View): string | undefined {
  const byLanguage = new Map<string, { id: FileId; bytes: number }>();
  const { roles } = view.table;
  for (const [id, { language, size }] of view.files.entries())
    if (roles[id] === SOURCE) getOrCreate(byLanguage, language, () => ({ id, bytes: 0 })).bytes += size;
  const ids = [...byLanguage.values()].sort((a, b) => b.bytes - a.bytes).map(({ id }) => id);
  return view.sourcesAt(ids).find(({ grammar }) => grammar)?.grammar;
}

/** Computes the factors that correct the sample's statistics. Without them, the query's terms would all look common. */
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
