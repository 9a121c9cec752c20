import { RETRIEVER_NAMES, type RetrieverName } from "../config/names.js";
import { sum } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { Findings } from "../retrieve/findings.js";
import type { Page } from "../retrieve/page.js";
import { asLookup, MAX_QUERY_LENGTH, parseQuery, type Query } from "../retrieve/query/query.js";
import { RETRIEVERS } from "../retrieve/registry.js";
import type { Lead, Retrieval, ScoredChange } from "../retrieve/retriever.js";
import type { Corpus } from "../snapshot/corpus.js";
import { formatNumber } from "../text/wording.js";
import { type RankedChunk, rankChunks } from "./chunk-scores.js";
import { type Collapsing, FileScores } from "./file-scores.js";
import { measureModifiers, modifierWeights } from "./modifiers.js";
import { measurePaths } from "./priors.js";
import { type Judge, RERANKED_FILES, rerank } from "./rerank.js";
import { type Choice, Shortlist } from "./shortlist.js";
import { chancesOf, type Signal, weightsFor } from "./weights.js";
import type { Attention } from "./working-set.js";

export interface RankRequest {
  corpus: Corpus;
  task: string;
  /** The files to choose from, sorted by path. */
  scope: readonly CorpusFile[];
  /** The files that the request names one by one. */
  pinned: readonly string[];
  retrievers: readonly RetrieverName[];
  /** Set when the task is one name, and the scope is the files that have it. Nothing is then followed. */
  isLookup?: boolean;
  acceptsChunk?: Choice["acceptsChunk"];
  /** Given when the best are to be reranked. */
  judge?: Judge;
  attention: Attention;
  collapser: Collapsing;
  run: Run;
}

export interface RankedFile {
  file: CorpusFile;
  outline: Outline;
  /** The sum of its signals. A difference of 1 means odds of about e to 1. */
  score: number;
  signals: Signal[];
  /** Those that put it forward. */
  retrievers: RetrieverName[];
  /** How likely it is to be the file wanted. The files of one answer add up to 1. */
  chance: number;
  /** One for each of the outline's chunks, in its order. */
  chunks: RankedChunk[];
}

type Retrieved = Retrieval & { name: RetrieverName };

/** How many files are read before the best are chosen from them. */
export const SHORTLIST = 50;
/** How many of the best files and tests are followed, and by how many of their chunks. */
const [LEADS, TEST_LEADS, LEAD_CHUNKS] = [8, 4, 3];

/** Retrieves for one task, and ranks what it finds: all of it roughly, and the best again after reading them. */
export class Ranker {
  private constructor(
    readonly query: Query,
    /** Those most like the task, best first. */
    readonly commits: readonly ScoredChange[],
    private readonly weights: ReadonlyMap<string, number>,
    private readonly findings: Findings,
    private readonly scores: FileScores,
    private readonly shortlist: Shortlist,
  ) {}

  static async start(request: RankRequest): Promise<Ranker> {
    const { corpus, attention, collapser, acceptsChunk, judge, run } = request;
    const { activity, open, settings } = attention;
    const parsed = parseQuery(request.task);
    if (request.task.length > MAX_QUERY_LENGTH)
      run.warn(
        `The text is long, so only its first and last ${formatNumber(MAX_QUERY_LENGTH / 2)} characters were searched for.`,
      );
    const [query, findings] = [
      request.isLookup ? asLookup(parsed) : parsed,
      new Findings(await corpus.table(), request.scope),
    ];
    // In a fixed order, so that the order of a request's list changes nothing.
    const chosen = RETRIEVER_NAMES.filter((name) => request.retrievers.includes(name));
    const search = {
      corpus,
      query,
      findings,
      activity,
      open,
      targets: [...request.pinned, ...open.map(({ path }) => path)],
      acceptsChunk,
      isAlone: chosen.length === 1,
      run,
    };
    const retrievals: Retrieved[] = [];
    for (const name of chosen)
      retrievals.push({ name, ...(await findings.as(name, () => RETRIEVERS[name](search))) });
    await measureModifiers(search);
    measurePaths(findings, query);

    const weights = weightsFor(query.length, { ...modifierWeights(settings), ...settings.weights });
    const scores = new FileScores(findings, query, weights, collapser);
    const shortlist = new Shortlist(search, scores);
    for (const { read } of retrievals) await shortlist.addReader(read);
    const commits = retrievals.flatMap((each) => each.commits ?? []);
    const ranker = new Ranker(query, commits, weights, findings, scores, shortlist);

    if (!request.isLookup) await ranker.#follow(retrievals);
    if (judge) {
      const best = await ranker.best({ limit: RERANKED_FILES, acceptsChunk });
      await rerank(search, ranker.#leadsOf(best), judge);
    }
    return ranker;
  }

  /** Best first. Each call may narrow the choice in its own way, and none retrieves again. */
  async best(choice: Choice): Promise<RankedFile[]> {
    const pages = await this.shortlist.choose({ ...choice, limit: Math.max(choice.limit, SHORTLIST) });
    return this.#rank(pages, choice.limit);
  }

  async #follow(retrievals: readonly Retrieved[]): Promise<void> {
    const files = await this.best({ limit: LEADS });
    const tests = await this.shortlist.choose({ limit: TEST_LEADS, role: "test" });
    const leads = { files: this.#leadsOf(files), tests: this.#leadsOf(this.#rank(tests, TEST_LEADS)) };
    for (const { name, follow } of retrievals)
      await this.shortlist.addReader(follow && (await this.findings.as(name, () => follow(leads))));
  }

  #rank(pages: readonly Page[], limit: number): RankedFile[] {
    const explained = pages.map((page) => {
      const id = this.findings.idOf(page.file.path) ?? -1;
      return { page, signals: this.scores.explain(id), score: this.scores.scoresOf([id])[0] ?? 0 };
    });
    const kept = explained
      .sort((a, b) => b.score - a.score || byPath(a.page.file, b.page.file))
      .slice(0, limit);
    const chances = chancesOf(kept.map(({ score }) => score));
    return kept.map(({ page, score, signals }, rank) => {
      const { file, outline } = page;
      return {
        file,
        outline,
        score,
        signals,
        retrievers: this.findings.retrieversOf(this.findings.idOf(file.path) ?? -1),
        chance: chances[rank] ?? 0,
        chunks: rankChunks(page, this.weights),
      };
    });
  }

  #leadsOf(files: readonly RankedFile[]): Lead[] {
    return files.map(({ file, chance, signals, chunks }) => {
      const best = chunks
        .map((chunk, index) => ({ index, chance: chunk.chance }))
        .sort((a, b) => b.chance - a.chance)
        .slice(0, LEAD_CHUNKS);
      const total = sum(best, (each) => each.chance);
      const page = this.shortlist.pageOf(file);
      return {
        id: this.findings.idOf(file.path) ?? -1,
        file,
        chance,
        signals,
        page,
        chunks: best.map((each) => ({ ...each, chance: each.chance / total })),
      };
    });
  }
}
