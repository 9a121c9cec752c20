import type { Activity, Change, LineCount } from "../core/activity.js";
import { required } from "../core/collections.js";
import { both } from "../core/concurrency.js";
import type {
  Candidate,
  Corpus,
  CorpusFile,
  FileRef,
  GraphOptions,
  PathVerdict,
  Skip,
  TermMatches,
  TermQuery,
} from "../core/corpus.js";
import type { MeaningQuery, Nearness } from "../core/meaning.js";
import type { Outline } from "../core/outline.js";
import { isWithin } from "../core/paths.js";
import type { Run } from "../core/run.js";
import type { LinkGraph } from "../graph/link-graph.js";
import { gitNotesOf } from "../store/git-notes.js";
import type { MemoryCache } from "../store/memory-cache.js";
import { packJson } from "../store/packed-json.js";
import type { Store } from "../store/store.js";
import { loadTokenizer, type TokenizerName } from "../text/tokenizer.js";
import { readActivity, readChanges, readLineCounts } from "../workspace/activity.js";
import type { FileSet } from "../workspace/file-set.js";
import { Analyser } from "./analyser.js";
import type { AnalysisPool } from "./analysis-pool.js";
import type { ArtifactCache } from "./artifact-cache.js";
import { GraphIndex } from "./graph-index.js";
import { SearchIndex, type View } from "./search-index.js";
import type { Source } from "./source.js";
import { sourceText } from "./source-text.js";
import { TrigramIndex } from "./trigram-index.js";
import type { Embedding } from "./vectors/ground.js";
import { VectorIndex } from "./vectors/vector-index.js";

/** What one request works with. */
export interface Resources {
  store: Store;
  memory: MemoryCache;
  artifacts: ArtifactCache;
  pool: AnalysisPool;
  run: Run;
  /** Absent when embedding is off. */
  embedding?: Embedding;
}

/** The working tree or a commit. Files are parsed and indexed only when a call needs them. */
export class LocalCorpus implements Corpus {
  /** Undefined when embedding is off. */
  readonly vectors: VectorIndex | undefined;
  readonly #files: readonly CorpusFile[];
  readonly #analyser: Analyser;
  readonly #graphs: GraphIndex;
  readonly #trigrams: TrigramIndex;
  /** Whether all its files are known to be in the search index. */
  #isIndexed = false;

  constructor(
    readonly fileSet: FileSet,
    private readonly view: View,
    private readonly resources: Resources,
  ) {
    this.#files = Array.from(view.sources.values(), ({ file }) => file);
    this.#analyser = new Analyser(fileSet, resources.artifacts, resources.pool, resources.run);
    this.#graphs = new GraphIndex(this, view, resources.store, this.#analyser, resources.run);
    this.#trigrams = new TrigramIndex(view, fileSet, resources.store, resources.run);
    const { embedding, ...shared } = resources;
    this.vectors =
      embedding &&
      new VectorIndex({ ...embedding, ...shared, view, files: fileSet, analyser: this.#analyser });
  }

  async files(): Promise<readonly CorpusFile[]> {
    return this.#files;
  }

  async skipped(): Promise<readonly Skip[]> {
    return this.fileSet.skipped;
  }

  async explain({ path }: FileRef): Promise<PathVerdict> {
    const skip = this.fileSet.skipped.find((each) => isWithin(path, each.path));
    if (!skip) return this.fileSet.explain(path);
    const subject = skip.path === path ? "" : `${skip.path} is `;
    return { path, status: "skipped", reason: `${subject}skipped: ${skip.reason}` };
  }

  async text(file: FileRef): Promise<string> {
    const { record, encoding, grammar } = this.#sourceOf(file);
    // The same bytes can be a notebook under one name, and JSON under another.
    const key = `text ${record.hash} ${grammar ?? ""}`;
    const remembered = this.resources.memory.get<string>(key);
    if (remembered !== undefined) return remembered;
    const { text } = sourceText(await this.fileSet.read(record), encoding, grammar);
    return this.resources.memory.set(key, text, text.length * 2);
  }

  outlines(files: readonly FileRef[]): Promise<Outline[]> {
    return this.#analyser.outlines(files.map((file) => this.#sourceOf(file)));
  }

  async candidates(query: TermQuery): Promise<TermMatches> {
    // What gets postings gets trigrams meanwhile, or each of a task's quotations would read every file.
    const [{ contents, rarity }] = await both(
      this.#searchIndex().search(query),
      this.#trigrams.update([...this.view.sources.values()], false),
    );
    this.#isIndexed = true;
    const candidates: Candidate[] = [];
    for (const { file, searchKey } of this.view.sources.values()) {
      const found = contents.get(searchKey);
      if (found) candidates.push({ file, scores: found.scores, defines: found.defines });
    }
    return { candidates, rarity };
  }

  async nearest(query: MeaningQuery): Promise<Nearness | "off" | undefined> {
    if (!this.vectors) return "off";
    if (!this.#isIndexed) await this.#searchIndex().update([...this.view.sources.values()], false);
    return this.vectors.nearest(query);
  }

  mayContain(literals: readonly string[]): Promise<CorpusFile[]> {
    return this.#trigrams.mayContain(literals);
  }

  graph(options: GraphOptions = {}): Promise<LinkGraph> {
    return this.#graphs.graph(options);
  }

  activity(files: readonly FileRef[]): Promise<Activity> {
    const { store, run } = this.resources;
    const records = files.map((file) => this.#sourceOf(file).record);
    return readActivity(this.fileSet, records, { notes: gitNotesOf(store), now: store.clock.now(), run });
  }

  history(): Promise<readonly Change[]> {
    const { store, memory, run } = this.resources;
    return readChanges(this.fileSet, { notes: gitNotesOf(store), memory, run });
  }

  async linesChanged(ids: readonly string[]): Promise<ReadonlyMap<string, readonly LineCount[]>> {
    const changes = ids.length > 0 ? (await this.history()).filter(({ id }) => ids.includes(id)) : [];
    return readLineCounts(this.fileSet, changes, this.resources.run);
  }

  /** Brings the stored graph up to date, and counts the imports that lead to a file and the broken ones. */
  async link(force: boolean): Promise<{ resolved: number; unresolved: number }> {
    const graph = await (force ? this.#graphs.rebuild() : this.#graphs.graph({}));
    const counts = { resolved: 0, unresolved: 0 };
    for (const { path } of this.#files) {
      for (const { paths, isBroken } of graph.importsOf(path)) {
        if (isBroken) counts.unresolved++;
        else if (paths.length > 0) counts.resolved++;
      }
    }
    return counts;
  }

  /** Makes these files searchable now, not when a task first needs them. */
  async index(files: readonly FileRef[], force: boolean): Promise<void> {
    const sources = files.map((file) => this.#sourceOf(file));
    await both(this.#searchIndex().update(sources, force), this.#trigrams.update(sources, force));
  }

  /** The files that a search would have to index first, and the indexed ones that did not parse cleanly. */
  health(): { pending: number; partlyParsed: Skip[] } {
    const stored = this.resources.store.contents();
    const health = { pending: 0, partlyParsed: [] as Skip[] };
    for (const { file, searchKey } of this.view.sources.values()) {
      const state = stored.get(searchKey);
      if (!state) health.pending++;
      else if (state.problem) health.partlyParsed.push({ path: file.path, reason: state.problem });
    }
    return health;
  }

  async tokenCounts(files: readonly CorpusFile[], tokenizer: TokenizerName): Promise<Map<string, number>> {
    const { artifacts, run } = this.resources;
    const counts = new Map<string, number>();
    for (const file of files) {
      await run.pause();
      run.progress("counting", counts.size, files.length);
      // The source's key also names the version of the decoder.
      const key = `${this.#sourceOf(file).key} ${tokenizer}`;
      let count = artifacts.get<number>(key);
      if (count === undefined) {
        count = (await loadTokenizer(tokenizer)).count(await this.text(file));
        await artifacts.put(key, packJson(count));
      }
      counts.set(file.path, count);
    }
    return counts;
  }

  #searchIndex(): SearchIndex {
    return new SearchIndex(this.view, this.resources.store, this.#analyser, this.resources.run);
  }

  #sourceOf({ path }: FileRef): Source {
    return required(this.view.sources.get(path), path);
  }
}
