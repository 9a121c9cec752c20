import { RETRIEVER_NAMES, type RetrieverName } from "../config/names.js";
import { required, sum } from "../core/collections.js";
import { both } from "../core/concurrency.js";
import type { CorpusFile } from "../core/files.js";
import { bestFirst, take } from "../core/numbers.js";
import type { Outline } from "../core/outline.js";
import type { Run } from "../core/run.js";
import type { CandidateFile } from "../retrieve/candidate-file.js";
import { Findings } from "../retrieve/findings.js";
import { asLookup, MAX_QUERY_LENGTH, parseQuery, type Query } from "../retrieve/query/query.js";
import { RETRIEVERS } from "../retrieve/registry.js";
import type { Retrieval, ScoredChange, Search, Seed, WordCoverage } from "../retrieve/retriever.js";
import type { Corpus } from "../snapshot/corpus.js";
import { formatNumber } from "../text/wording.js";
import { ChangeRanker } from "./change/change-ranker.js";
import type { RankedChunk } from "./chunk-scores.js";
import { ChunkScores } from "./chunk-scores.js";
import { type Assessment, assess, confidenceEvidence, type Verdict } from "./confidence.js";
import { type Collapsing, FileScores } from "./file-scores.js";
import { byScore, type Hit, hitsOf, orderHits } from "./hits.js";
import { measureModifiers, modifierWeights } from "./modifiers.js";
import type { Evidence } from "./network.js";
import { measurePaths } from "./priors.js";
import type { RankedCandidate, RankedFile, ScoredFile } from "./ranked-file.js";
import { RERANKED_FILES, type RerankModel, rerank } from "./rerank.js";
import { type Choice, type Placed, Shortlist } from "./shortlist.js";
import { weightsFor } from "./weights.js";
import type { WorkingSetBoost } from "./working-set.js";

export interface RankRequest {
  corpus: Corpus;
  task: string;
  /** The files to choose from, sorted by path. */
  scope: readonly CorpusFile[];
  /** The files that the request names one by one. */
  pinned: readonly string[];
  retrievers: readonly RetrieverName[];
  /** Set when the task is one name and the scope is the files that contain it. No seeds are followed then. */
  isLookup?: boolean;
  acceptsChunk?: Choice["acceptsChunk"];
  /** Given when the best files are to be reranked. */
  rerankModel?: RerankModel;
  boost: WorkingSetBoost;
  collapser: Collapsing;
  run: Run;
}

export type { RankedFile } from "./ranked-file.js";
export { SHORTLIST } from "./shortlist.js";

type NamedRetrieval = Retrieval & { name: RetrieverName };

/** How many of the best files and tests become seeds for a second search, and how many chunks each supplies. */
const [SEEDS, TEST_SEEDS, CHUNKS_PER_SEED] = [8, 4, 3];

/**
 * Retrieves and ranks for one task, in three stages. All candidates are ordered by the index's columns, the shortlist
 * is rescored with its features, and chunks are scored only for the files that a caller asks for.
 */
export class Ranker {
  readonly query: Query;
  /** The commits most like the task, best first. */
  readonly commits: readonly ScoredChange[];
  readonly #weights: ReadonlyMap<string, number>;
  readonly #scores: FileScores;
  readonly #shortlist: Shortlist;
  /** The best files before the seeds were followed. Undefined for a lookup. */
  #leaders: readonly Placed[] | undefined;
  #verdict: Verdict | undefined;
  #change: Promise<ChangeRanker> | undefined;

  private constructor(
    private readonly search: Search,
    private readonly retrievals: readonly Retrieval[],
    { boost: { settings }, collapser }: RankRequest,
  ) {
    this.query = search.query;
    this.commits = retrievals.flatMap((each) => each.commits ?? []);
    this.#weights = weightsFor(search.query.length, { ...modifierWeights(settings), ...settings.weights });
    this.#scores = new FileScores(search.findings, search.query, this.#weights, collapser);
    this.#shortlist = new Shortlist(search, this.#scores, retrievals);
  }

  static async start(request: RankRequest): Promise<Ranker> {
    const { corpus, boost, acceptsChunk, rerankModel, run } = request;
    const { activity, open } = boost;
    if (request.task.length > MAX_QUERY_LENGTH)
      run.warn(
        `The text is long, so only its first and last ${formatNumber(MAX_QUERY_LENGTH / 2)} characters were searched for.`,
      );
    const parsed = parseQuery(request.task);
    const query = request.isLookup ? asLookup(parsed) : parsed;
    const findings = new Findings(await corpus.table(), request.scope);
    // The retrievers run in a fixed order, so that the order in the request cannot change the result.
    const chosen = RETRIEVER_NAMES.filter((name) => request.retrievers.includes(name));
    const targets = [...request.pinned, ...open.map(({ path }) => path)];
    const search = {
      corpus,
      query,
      findings,
      activity,
      open,
      targets,
      acceptsChunk,
      isAlone: chosen.length === 1,
      run,
    };
    const retrievals: NamedRetrieval[] = [];
    const retrieve = async (): Promise<void> => {
      for (const name of chosen)
        retrievals.push({ name, ...(await findings.as(name, () => RETRIEVERS[name](search))) });
    };
    // A first search waits for git's log and for the parsers, and can wait for both at once.
    await (chosen.includes("history") ? both(corpus.history(), retrieve()) : retrieve());
    await measureModifiers(search);
    measurePaths(findings, query, corpus);

    const ranker = new Ranker(search, retrievals, request);
    if (!request.isLookup) await ranker.#follow(retrievals);
    if (rerankModel) {
      const best = await ranker.#shortlist.place({ limit: RERANKED_FILES, acceptsChunk });
      await rerank(search, await ranker.#seedsOf(best), rerankModel);
    }
    return ranker;
  }

  /** Returns the best files with all their chunks. Calls with different choices share one retrieval. */
  async bestCandidates(choice: Choice): Promise<RankedCandidate[]> {
    return this.#withChunks(await this.#shortlist.place(choice));
  }

  /** Returns the files that a task which asks for a change is likeliest to edit, with all their chunks. */
  async likelyEdited(choice: Choice): Promise<RankedCandidate[]> {
    return this.#withChunks(await (await this.secondStage()).place(choice));
  }

  secondStage(): Promise<ChangeRanker> {
    const stage = { search: this.search, scores: this.#scores, shortlist: this.#shortlist };
    this.#change ??= ChangeRanker.start(stage, this.retrievals);
    return this.#change;
  }

  get assessment(): Assessment {
    return this.#judge().assessment;
  }

  /** Whether so little matches that a long answer would only be padding. */
  get isWeak(): boolean {
    return this.#judge().isWeak;
  }

  confidenceEvidence(): { evidence: Evidence; coverage?: WordCoverage } {
    const coverage = this.retrievals.find((each) => each.coverage)?.coverage?.();
    const leaders = (this.#leaders ?? []).map(({ candidate: { id }, score }) => ({ id, score }));
    const nearness = sum(this.retrievals, ({ excessNearness }) => excessNearness ?? 0);
    return { evidence: confidenceEvidence(this.search, leaders, coverage, nearness), coverage };
  }

  /** Returns the same files as `bestCandidates`, each with its outline. */
  async best(choice: Choice): Promise<RankedFile[]> {
    const files = await this.bestCandidates(choice);
    const outlines = await this.search.corpus.outlines(files.map(({ file }) => file));
    return files.map((file, at) => ({ ...file, outline: outlines[at] as Outline }));
  }

  /**
   * Yields the best hits in order, at most `maxPerFile` for each file, without loading outlines. No hit scores above
   * its file, so a file's chunks are measured only after the better hits have been consumed.
   */
  async *hits(choice: Choice, maxPerFile: number): AsyncGenerator<Hit<ScoredFile>, void> {
    const { query } = this;
    const placed = await this.#shortlist.place(choice);
    // Whether the graph answers the question depends on all files, so these hits cannot be produced lazily.
    if (query.relation?.isAll)
      return yield* orderHits(await this.#withChunks(placed), query, choice.acceptsChunk);
    const waiting: Hit<ScoredFile>[] = [];
    for (const [at, each] of placed.entries()) {
      for (const file of await this.#withChunks([each]))
        waiting.push(...hitsOf(file, query, choice.acceptsChunk, maxPerFile));
      waiting.sort(byScore);
      const bound = placed[at + 1]?.score ?? Number.NEGATIVE_INFINITY;
      while (waiting[0] && waiting[0].score > bound) yield waiting.shift() as Hit<ScoredFile>;
    }
  }

  /** Returns the query terms that occur in a chunk, from the postings. It needs the keyword retriever. */
  termsIn({ id }: CandidateFile, chunk: number): string[] {
    return this.retrievals.find((each) => each.termsIn)?.termsIn?.(id, chunk) ?? [];
  }

  /** Returns the features and text of a file in scope. They are read only once for each request. */
  async candidateOf({ path }: CorpusFile): Promise<CandidateFile> {
    const [candidate] = await this.#shortlist.load([required(this.search.findings.idOf(path), path)]);
    return candidate as CandidateFile;
  }

  #judge(): Verdict {
    // A lookup has found the exact name.
    if (!this.#leaders) return { assessment: { confidence: "high", unmatched: [] }, isWeak: false };
    if (!this.#verdict) {
      const { evidence, coverage } = this.confidenceEvidence();
      this.#verdict = assess(this.#leaders.length > 0 ? evidence : undefined, coverage);
    }
    return this.#verdict;
  }

  async #follow(retrievals: readonly NamedRetrieval[]): Promise<void> {
    this.#leaders = await this.#shortlist.place({ limit: SEEDS });
    const files = await this.#seedsOf(this.#leaders);
    const tests = await this.#seedsOf(
      await this.#shortlist.place({ limit: TEST_SEEDS, role: "test" }, TEST_SEEDS),
    );
    for (const { name, follow } of retrievals) {
      const step = follow && (await this.search.findings.as(name, () => follow({ files, tests })));
      if (step) this.#shortlist.addChunkStep(step);
    }
  }

  async #withChunks(placed: readonly Placed[]): Promise<RankedCandidate[]> {
    await this.#shortlist.measureChunks(placed.map(({ candidate }) => candidate));
    return placed.map(({ candidate, score, probability, change }) => {
      const { id, file, features } = candidate;
      const scores = new ChunkScores(candidate, this.#weights);
      const chunks: RankedChunk[] = [];
      for (let index = 0; index < features.chunkCount; index++) chunks.push(scores.chunk(index));
      const retrievers = this.search.findings.retrieversOf(id);
      return {
        file,
        score,
        signals: [...this.#scores.explain(id), ...(change ? [change.signal] : [])],
        retrievers,
        chunks,
        candidate,
        probability,
        change,
      };
    });
  }

  async #seedsOf(placed: readonly Placed[]): Promise<Seed[]> {
    await this.#shortlist.measureChunks(placed.map(({ candidate }) => candidate));
    const seeds: Seed[] = [];
    for (const { candidate, probability } of placed) {
      const { id, file, features } = candidate;
      const { probabilities } = new ChunkScores(candidate, this.#weights);
      const indexes = new Int32Array(probabilities.length).map((_, index) => index);
      const best = take(bestFirst(indexes, probabilities), CHUNKS_PER_SEED);
      const [total, text] = [sum(best, (index) => probabilities[index] as number), await candidate.text()];
      const chunks = best.map((index) => ({
        index,
        text: features.chunkText(index, text),
        probability: (probabilities[index] as number) / total,
      }));
      seeds.push({
        id,
        file,
        candidate,
        chunks,
        signals: this.#scores.explain(id),
        probability,
      });
    }
    return seeds;
  }
}
