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
import type { Lead, Reader, Retrieval, ScoredChange, Search } from "../retrieve/retriever.js";
import { Lines } from "../text/lines.js";
import { type RankedChunk, rankChunks } from "./chunk-scores.js";
import { FileScores } from "./file-scores.js";
import { measureModifiers, modifierWeights } from "./modifiers.js";
import { measureContent } from "./priors.js";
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
const [LEADS, TEST_LEADS, LEAD_CHUNKS] = [8, 4, 3];

/** Retrieves for one task, and ranks what it finds: all of it roughly, and the best again after reading them. */
export class Ranker {
  readonly #pages = new Map<number, Page>();
  readonly #readers: Reader[];

  private constructor(
    private readonly request: RankRequest,
    private readonly search: Search,
    private readonly retrievals: readonly Retrieval[],
    private readonly weights: ReadonlyMap<string, number>,
    private readonly scores: FileScores,
  ) {
    this.#readers = retrievals.flatMap(({ read }) => read ?? []);
  }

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

    const weights = weightsFor(query.length, { ...modifierWeights(settings), ...settings.weights });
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
    return this.#rank(
      await this.#shortlist({ ...choice, limit: Math.max(choice.limit, SHORTLIST) }),
      choice.limit,
    );
  }

  #rank(shortlist: readonly number[], limit: number): RankedFile[] {
    const explained = shortlist.map((index) => ({ index, ...this.scores.explain(index) }));
    const kept = explained.sort((a, b) => b.score - a.score || a.index - b.index).slice(0, limit);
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
    const acceptsFile = ({ path }: CorpusFile): boolean => roleOf(path) === "test";
    const leads = {
      files: this.#leadsOf(await this.best({ limit: LEADS })),
      tests: this.#leadsOf(this.#rank(await this.#shortlist({ limit: TEST_LEADS, acceptsFile }), TEST_LEADS)),
    };
    for (const retrieval of this.retrievals) {
      const read = await retrieval.follow?.(leads);
      if (!read) continue;
      this.#readers.push(read);
      for (const page of this.#pages.values()) read(page);
    }
  }

  #leadsOf(files: readonly RankedFile[]): Lead[] {
    return files.map(({ file, chance, chunks }) => {
      const best = chunks
        .map((chunk, index) => ({ index, score: chunk.score }))
        .sort((a, b) => b.score - a.score)
        .slice(0, LEAD_CHUNKS);
      const chances = chancesOf(best.map(({ score }) => score));
      const page = required(this.#pages.get(this.search.findings.indexOf(file.path) ?? -1), "a page");
      return {
        file,
        chance,
        page,
        chunks: best.map(({ index }, rank) => ({ index, chance: chances[rank] ?? 0 })),
      };
    });
  }

  /** The indexes of the best files that the choice accepts, each of them read. */
  async #shortlist({ limit: wanted, acceptsFile, acceptsChunk }: Choice): Promise<number[]> {
    const { corpus } = this.request;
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
    measureContent(this.search.findings, page);
    for (const read of this.#readers) read(page);
    return page;
  }

  #fileAt(index: number): CorpusFile {
    return required(this.request.scope[index], "a file");
  }
}
