import type { Activity, LineCount } from "../core/activity.js";
import { required } from "../core/collections.js";
import { both } from "../core/concurrency.js";
import type { CorpusFile, FileId, FileRef, PathVerdict, Skip } from "../core/files.js";
import { findPath } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import { isWithin } from "../core/paths.js";
import type { LinkGraph } from "../graph/link-graph.js";
import type { Corpus, GraphOptions, TermMatches, TermQuery } from "../snapshot/corpus.js";
import { buildFeatures, DocumentFeatures } from "../snapshot/features.js";
import type { FileTable } from "../snapshot/file-table.js";
import type { History } from "../snapshot/history.js";
import type { MeaningQuery, Nearness } from "../snapshot/meaning.js";
import { packJson } from "../store/packed-json.js";
import { loadTokenizer, type TokenizerName } from "../tokens/tokenizer.js";
import { readLineCounts } from "../workspace/activity.js";
import type { FileRecord, FileSet } from "../workspace/file-set.js";
import { loadActivity } from "./activity.js";
import { Analyser } from "./analyser.js";
import { codeVersion } from "./code-versions.js";
import { GraphIndex } from "./graph-index.js";
import { loadHistory } from "./history.js";
import type { Resources } from "./resources.js";
import { SearchIndex } from "./search-index.js";
import type { Source } from "./source.js";
import { sourceText } from "./source-text.js";
import { Stage } from "./staged/stage.js";
import { termMatchesOf } from "./term-matches.js";
import { TrigramIndex } from "./trigram-index.js";
import { VectorIndex } from "./vectors/vector-index.js";
import { sourcesFor, type View } from "./view.js";

const REHEARSED = { files: 40, bytes: 32 * 1024 };

/** The working tree or a commit. Files are parsed and indexed only when a call needs them. */
export class LocalCorpus implements Corpus {
  /** Undefined when embedding is off. */
  readonly vectors: VectorIndex | undefined;
  readonly #analyser: Analyser;
  readonly #graphs: GraphIndex;
  readonly #trigrams: TrigramIndex;
  readonly #postings: SearchIndex;
  readonly #stage: Stage;
  /** The files whose text came from memory, and so was not checked against the disk. */
  readonly recalled = new Set<FileRecord>();

  constructor(
    readonly fileSet: FileSet,
    private readonly view: View,
    private readonly resources: Resources,
  ) {
    this.#analyser = new Analyser(fileSet, resources.artifacts, resources.pool, resources.run);
    this.#postings = new SearchIndex(view, resources.store, this.#analyser, resources.run);
    this.#graphs = new GraphIndex(this, view, this.#analyser, resources);
    this.#trigrams = new TrigramIndex(view, fileSet, resources.store, resources.run);
    const { embedding, ...shared } = resources;
    const ground = { ...shared, view, files: fileSet, analyser: this.#analyser };
    this.#stage = new Stage({ ...ground, postings: this.#postings, graphs: this.#graphs });
    this.vectors = embedding && new VectorIndex({ ...embedding, ...ground });
  }

  async files(): Promise<readonly CorpusFile[]> {
    return this.view.files;
  }

  async table(): Promise<FileTable> {
    return this.view.table;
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
    if (remembered !== undefined) {
      this.recalled.add(record);
      return remembered;
    }
    const { text } = sourceText(await this.fileSet.read(record), encoding, grammar);
    return this.resources.memory.set(key, text, text.length * 2);
  }

  outlines(files: readonly FileRef[]): Promise<Outline[]> {
    return this.#analyser.outlines(files.map((file) => this.#sourceOf(file)));
  }

  async features(ids: readonly FileId[]): Promise<DocumentFeatures[]> {
    const { memory } = this.resources;
    const features: DocumentFeatures[] = [];
    for (const file of ids.map((id) => this.view.table.at(id))) {
      const key = `features ${this.#sourceOf(file).key}`;
      const bytes =
        memory.get<Uint8Array>(key) ??
        buildFeatures(await this.text(file), (await this.outlines([file]))[0] as Outline);
      features.push(new DocumentFeatures(memory.set(key, bytes, bytes.length)));
    }
    return features;
  }

  candidates(query: TermQuery): Promise<TermMatches> {
    return this.#stage.search(query, async () => {
      // What gets postings gets trigrams meanwhile, or each of a task's quotations would read every file.
      const [matches] = await both(
        this.#postings.search(query),
        this.#trigrams.catchUp(Number.POSITIVE_INFINITY),
      );
      return termMatchesOf(this.view.table, this.view.files, matches);
    });
  }

  async nearest(query: MeaningQuery): Promise<Nearness | "off" | undefined> {
    if (!this.vectors) return "off";
    if (this.#stage.sample) return undefined;
    await this.indexWords();
    return this.vectors.nearest(query);
  }

  /** Call it once the answer is made. Tells whether that went without part of the index, which is then seen to. */
  async conclude(): Promise<"complete" | "partial"> {
    if (!(await this.#stage.conclude()) && !this.vectors?.isPartial) return "complete";
    const failure = this.resources.store.failure();
    if (failure) this.resources.run.warn(failure);
    return "partial";
  }

  mayContain(literals: readonly string[]): Promise<readonly CorpusFile[]> {
    return this.#trigrams.mayContain(literals);
  }

  graph(options: GraphOptions = {}): Promise<LinkGraph> {
    const { focus } = this.#stage;
    return focus ? this.#graphs.limitedTo(focus) : this.#graphs.graph(options);
  }

  activity(files: readonly FileRef[]): Promise<Activity> {
    return loadActivity(this.fileSet, files, this.resources);
  }

  history(): Promise<History> {
    return loadHistory(this.fileSet, this.resources);
  }

  async linesChanged(ids: readonly string[]): Promise<ReadonlyMap<string, readonly LineCount[]>> {
    const changes = ids.length > 0 ? (await this.history()).changes.filter(({ id }) => ids.includes(id)) : [];
    return readLineCounts(this.fileSet, changes, this.resources);
  }

  /** Only the postings, which is all that vectors need. */
  indexWords(): Promise<void> {
    return this.#postings.update(this.view.sources, false);
  }

  /** Makes these files searchable now, not when a task first needs them. */
  async index(files: readonly FileRef[], force: boolean, onStart?: () => void): Promise<void> {
    const sources = sourcesFor(this.view, files);
    await both(this.#postings.update(sources, force, onStart), this.#trigrams.update(sources, force));
  }

  /** The same for all files, and their links. */
  indexAll(force: boolean): Promise<LinkGraph> {
    return this.#linkBeside((onStart) => this.index(this.view.files, force, onStart), force);
  }

  /** Does all that requests leave to the background, apart from vectors and trigrams. */
  async keepUp(): Promise<void> {
    this.view.leaveUpkeep = undefined;
    await this.#linkBeside((onStart) => this.#postings.update(this.view.sources, false, onStart), false);
    await this.resources.links.save();
    await this.#postings.compact();
    await this.resources.store.forgetFailure();
  }

  keepUpTrigrams(): Promise<void> {
    return this.#trigrams.update(this.view.sources, false);
  }

  /** Parses a few files for nothing, so that the first edit does not wait for a grammar, a table or a writer. */
  async warmUp(): Promise<void> {
    await this.resources.store.startSpareWriter(codeVersion("text"));
    // Whoever may have to be linked again after an edit is found through this table.
    this.resources.links.set?.holders("probes");
    const small = this.view.sources.filter(({ record }) => record.size <= REHEARSED.bytes);
    const step = Math.ceil(small.length / REHEARSED.files);
    const oneOfEach = new Map(small.map((source) => [source.grammar, source]));
    for (const source of [...small.filter((_, at) => at % step === 0), ...oneOfEach.values()]) {
      await this.resources.run.pause();
      await this.#analyser.rehearse(source);
    }
  }

  health(): ReturnType<SearchIndex["health"]> {
    return this.#postings.health();
  }

  async tokenCounts(files: readonly CorpusFile[], tokenizer: TokenizerName): Promise<Map<string, number>> {
    const { artifacts, run } = this.resources;
    const counts = new Map<string, number>();
    for (const file of files) {
      await run.pause();
      run.progress("counting", counts.size, files.length);
      // The source's key also names the version of the decoder.
      const key = `${this.#sourceOf(file).key} ${tokenizer}`;
      let count = artifacts.tokenCount(key);
      if (count === undefined) {
        count = (await loadTokenizer(tokenizer)).count(await this.text(file));
        await artifacts.put(key, packJson(count));
      }
      counts.set(file.path, count);
    }
    return counts;
  }

  /** Linking is one thread's work, so it goes on while the others parse. */
  async #linkBeside(index: (onStart: () => void) => Promise<void>, force: boolean): Promise<LinkGraph> {
    let start = (): void => undefined;
    const started = new Promise<void>((resolve) => {
      start = resolve;
    });
    const indexing = index(start);
    const linking = Promise.race([started, indexing]).then(() =>
      force ? this.#graphs.rebuild() : this.#graphs.graph({}),
    );
    return (await both(indexing, linking))[1];
  }

  #sourceOf({ path }: FileRef): Source {
    return required(findPath(this.view.sources, path), path);
  }
}
