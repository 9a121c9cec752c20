import type { RetrieverName } from "../config/values.js";
import { required } from "../core/collections.js";
import type { Corpus, CorpusFile } from "../core/corpus.js";
import { roleOf } from "../core/file-role.js";
import type { Graph } from "../core/graph.js";
import type { Chunk, Outline } from "../core/outline.js";
import type { Run } from "../core/run.js";
import { Findings } from "../retrieve/findings.js";
import { Page } from "../retrieve/page.js";
import { parseQuery, type Query } from "../retrieve/query/query.js";
import { RETRIEVERS } from "../retrieve/registry.js";
import type { Lead, Retrieval, ScoredChange, Search } from "../retrieve/retriever.js";
import { Lines } from "../text/lines.js";
import { type RankedChunk, rankChunks } from "./chunk-scores.js";
import { FileScores } from "./file-scores.js";
import { measureModifiers, modifierWeights } from "./modifiers.js";
import { measureChunks } from "./priors.js";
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
  attention: Attention;
  /** Tells generated and vendored files. Some are known as such only once `inspect` has read them. */
  collapser: {
    reasonFor(file: CorpusFile): unknown;
    inspect(files: readonly CorpusFile[]): Promise<unknown>;
  };
  run: Run;
}

export interface RankedFile {
  file: CorpusFile;
  outline: Outline;
  /** The sum of its signals. A difference of 1 means odds of about e to 1. */
  score: number;
  signals: Signal[];
  /** How likely it is to be the file wanted. The files of one answer add up to 1. */
  chance: number;
  /** One for each of the outline's chunks, in its order. */
  chunks: RankedChunk[];
}

export interface Choice {
  limit: number;
  acceptsFile?(file: CorpusFile): boolean;
  /** A file needs one chunk that this accepts. */
  acceptsChunk?(path: string, chunk: Chunk): boolean;
}

/** How many files are read before the best are chosen from them. */
export const SHORTLIST = 50;
const LEADS = 8;

/** Retrieves for one task, and ranks what it finds: all of it roughly, and the best again after reading them. */
export class Ranker {
  readonly #pages = new Map<number, Page>();

  private constructor(
    private readonly request: RankRequest,
    private readonly search: Search,
    private readonly retrievals: readonly Retrieval[],
    private readonly weights: ReadonlyMap<string, number>,
    private readonly scores: FileScores,
  ) {}

  static async start(request: RankRequest): Promise<Ranker> {
    const { corpus, attention, collapser, run } = request;
    const { activity, open, settings } = attention;
    const [query, findings] = [parseQuery(request.task), new Findings(request.scope)];
    const names = (Object.keys(RETRIEVERS) as RetrieverName[]).filter((name) =>
      request.retrievers.includes(name),
    );
    const graph = (): Promise<Graph> => corpus.graph();
    const search = { corpus, query, findings, activity, open, isAlone: names.length === 1, graph, run };
    const retrievals: Retrieval[] = [];
    for (const name of names) retrievals.push(await RETRIEVERS[name](search));
    await measureModifiers(search, [...request.pinned, ...open.map(({ path }) => path)]);

    const weights = new Map([...weightsFor(query.length, settings.weights), ...modifierWeights(settings)]);
    const scores = new FileScores(
      findings,
      query,
      weights,
      (file) => collapser.reasonFor(file) !== undefined,
    );
    const ranker = new Ranker(request, search, retrievals, weights, scores);
    await ranker.#follow();
    return ranker;
  }

  get query(): Query {
    return this.search.query;
  }

  /** Those most like the task, best first. */
  get commits(): ScoredChange[] {
    return this.retrievals.flatMap(({ commits = [] }) => commits);
  }

  /** Best first. Each call may narrow the choice in its own way, and none retrieves again. */
  async best(choice: Choice): Promise<RankedFile[]> {
    const shortlist = await this.#shortlist(choice);
    const explained = shortlist.map((index) => ({ index, ...this.scores.explain(index) }));
    const kept = explained.sort((a, b) => b.score - a.score || a.index - b.index).slice(0, choice.limit);
    const chances = chancesOf(kept.map(({ score }) => score));
    return kept.map(({ index, score, signals }, rank) => {
      const page = required(this.#pages.get(index), "a page");
      const { file, outline } = page;
      return {
        file,
        outline,
        score,
        signals,
        chance: chances[rank] ?? 0,
        chunks: rankChunks(page, this.weights),
      };
    });
  }

  async #follow(): Promise<void> {
    const shortlist = new Set(await this.#shortlist({ limit: SHORTLIST }));
    const order = this.scores.order();
    const leadsOf = (ranked: typeof order): Lead[] => {
      const chances = chancesOf(ranked.slice(0, LEADS).map(({ score }) => score));
      return chances.map((chance, rank) => ({ file: this.#fileAt(ranked[rank]?.index ?? 0), chance }));
    };
    const leads = {
      files: leadsOf(order.filter(({ index }) => shortlist.has(index))),
      tests: leadsOf(order.filter(({ index }) => roleOf(this.#fileAt(index).path) === "test")),
    };
    for (const retrieval of this.retrievals) await retrieval.follow?.(leads);
  }

  /** The indexes of the best files that the choice accepts, each of them read. */
  async #shortlist({ limit, acceptsFile, acceptsChunk }: Choice): Promise<number[]> {
    const { corpus } = this.request;
    const wanted = Math.max(limit, SHORTLIST);
    const order = this.scores
      .order()
      .flatMap(({ index }) => (acceptsFile?.(this.#fileAt(index)) === false ? [] : index));
    const chosen: number[] = [];
    for (let at = 0; at < order.length && chosen.length < wanted; at += wanted) {
      const batch = order.slice(at, at + wanted);
      const outlines = await corpus.outlines(batch.map((index) => this.#fileAt(index)));
      for (const [position, index] of batch.entries()) {
        const outline = required(outlines[position], "an outline");
        const { path } = this.#fileAt(index);
        if (
          chosen.length === wanted ||
          (acceptsChunk && !outline.chunks.some((chunk) => acceptsChunk(path, chunk)))
        )
          continue;
        chosen.push(index);
        if (!this.#pages.has(index)) this.#pages.set(index, await this.#read(this.#fileAt(index), outline));
      }
    }
    return chosen;
  }

  async #read(file: CorpusFile, outline: Outline): Promise<Page> {
    const { corpus, collapser } = this.request;
    await collapser.inspect([file]);
    this.scores.noteCollapsed(file);
    const page = new Page(file, outline, new Lines(await corpus.text(file)));
    for (const retrieval of this.retrievals) retrieval.read?.(page);
    measureChunks(this.search.findings, page);
    return page;
  }

  #fileAt(index: number): CorpusFile {
    return required(this.request.scope[index], "a file");
  }
}
