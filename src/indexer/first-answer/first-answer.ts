import { sum } from "../../core/collections.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import { unindexed } from "../../core/notice.js";
import type { TermMatches, TermQuery } from "../../snapshot/corpus.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { GraphIndex } from "../graph-index.js";
import type { Resources } from "../resources.js";
import type { SearchIndex } from "../search-index.js";
import { type Among, chooseFiles } from "./choice.js";
import { expectedIndexingMs, HASTE_LASTS_MS } from "./haste.js";
import type { SampleContext } from "./sample.js";
import { Sample } from "./sample.js";

interface FirstAnswerContext extends SampleContext, Pick<Resources, "waitForBytes" | "defer" | "store"> {
  search: SearchIndex;
  graphs: GraphIndex;
}

/** The costs of counting a file's words and of linking it, as shares of the cost of indexing it. */
const [READING_SHARE, LINKING_SHARE] = [0.05, 0.3];

/** Lets a request on the working tree answer before a large index is complete. */
export class FirstAnswer {
  /** Set when there is too much to index. The sample then replaces the stored postings. */
  sample: Sample | undefined;
  /** Set when there is too much to link. Only these files are then linked. */
  focus: readonly CorpusFile[] | undefined;

  constructor(private readonly context: FirstAnswerContext) {}

  async search(query: TermQuery): Promise<TermMatches> {
    const among = this.context.view.isPrimary ? query.among : undefined;
    if (among && !this.sample?.suits(query) && (this.sample || this.#isFarFromIndexed())) {
      this.sample = await Sample.take(this.context, query, among);
      this.focus = this.sample.files;
    }
    if (this.sample) return this.sample.search(query);
    const matches = (await this.context.search.complete()).search(query);
    if (among && (await this.#isFarFromLinked(query)))
      this.focus = bestOf(this.context.view.table, matches, among);
    return matches;
  }

  /** Implements `Corpus.isCostly`. */
  isCostly(id: FileId): boolean {
    const { sample, context } = this;
    if (!sample || !context.haste) return false;
    return !sample.has(id) && !context.search.snapshot.featuresOf(id);
  }

  /** Returns whether the answer is partial. If so, it warns and arranges for the index to be finished. */
  async conclude(): Promise<boolean> {
    const { view, run, defer } = this.context;
    if (!this.focus) return false;
    const among = `the ${formatNumber(this.focus.length)} likeliest of ${plural(view.files.length, "file")}`;
    const limit = this.sample ? `this answer comes from ${among}` : `only ${among} were linked`;
    view.leaveUpkeep?.();
    const isDeferred = view.leaveUpkeep !== undefined || (await defer());
    const next = isDeferred ? "It is being finished in the background." : "`repobrief index` finishes it.";
    run.warn(unindexed("index_incomplete", `The index is not complete, so ${limit}. ${next}`));
    return true;
  }

  #isFarFromIndexed(): boolean {
    const { view, search, waitForBytes } = this.context;
    const bytes = sum(search.snapshot.documents.missing, (id) => view.table.at(id).size);
    // After a small edit, the first few files already outweigh the missing bytes, so the loop ends early.
    let total = 0;
    for (const { size } of view.files) {
      total += size;
      if (bytes <= total * READING_SHARE) return false;
    }
    return bytes > waitForBytes || this.#isTooSlowToIndex();
  }

  #isTooSlowToIndex(): boolean {
    const { view, search, haste, pool, store } = this.context;
    if (!haste) return false;
    const missing = view.sourcesAt(search.snapshot.documents.missing);
    if (expectedIndexingMs(missing, pool.size) <= haste.indexingMs) return false;
    // A sandbox may end the resident process with each command, and its answers must not be partial for ever.
    const since = store.notes.hurriedAt();
    if (since === undefined) store.notes.saveHurriedAt(store.clock.now());
    return since === undefined || Math.abs(store.clock.now() - since) < HASTE_LASTS_MS;
  }

  async #isFarFromLinked({ isTextOnly }: TermQuery): Promise<boolean> {
    const { graphs, waitForBytes } = this.context;
    return !isTextOnly && (await graphs.unlinkedBytes()) * LINKING_SHARE > waitForBytes;
  }
}

function bestOf(table: FileTable, matches: TermMatches, among: Among): CorpusFile[] {
  const { files, matched } = matches;
  const scores = new Float64Array(files.length);
  for (const [at, score] of matches.scores(0, "text").entries()) scores[matched[at] as number] = score;
  const { ids } = chooseFiles(table, scores, among);
  return ids.sort((a, b) => a - b).map((index) => files[index] as CorpusFile);
}
