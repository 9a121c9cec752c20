import type { Activity, LineCount } from "../core/activity.js";
import { required } from "../core/collections.js";
import { both } from "../core/concurrency.js";
import { relativePath } from "../core/current-folder.js";
import type { CorpusFile, FileId, FileRef, PathVerdict, Skip } from "../core/files.js";
import { findPath } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import { isWithin } from "../core/paths.js";
import { runLater } from "../core/steps.js";
import type { LinkGraph } from "../graph/link-graph.js";
import type { Corpus, GraphOptions, TermMatches, TermQuery } from "../snapshot/corpus.js";
import type { DocumentFeatures } from "../snapshot/features.js";
import type { FileTable } from "../snapshot/file-table.js";
import type { History } from "../snapshot/history.js";
import type { MeaningQuery, Nearness } from "../snapshot/meaning.js";
import { packJson } from "../store/packed-json.js";
import { SAVED_PACK } from "../text/saved-pack.js";
import { loadTokenizer, type TokenizerName } from "../tokens/tokenizer.js";
import { readActivity, readLineCounts } from "../workspace/activity.js";
import type { FileRecord, FileSet } from "../workspace/file-set.js";
import { citedFrom } from "../workspace/ignore/explain.js";
import { Analyser } from "./analyser.js";
import { codeVersion } from "./code-versions.js";
import { FirstAnswer } from "./first-answer/first-answer.js";
import { GraphIndex } from "./graph-index.js";
import { loadHistory } from "./history.js";
import type { Resources } from "./resources.js";
import { SearchIndex } from "./search-index.js";
import type { IndexedDocument } from "./segment-writer.js";
import { snapshotInMemory } from "./segment-writer.js";
import { distinct } from "./source.js";
import { sourceText } from "./source-text.js";
import { VectorIndex } from "./vectors/vector-index.js";
import type { View } from "./view.js";

/** The working tree or a commit. Files are parsed and indexed only when a call needs them. */
export class LocalCorpus implements Corpus {
  /** Undefined when embedding is off. */
  readonly vectors: VectorIndex | undefined;
  readonly #analyser: Analyser;
  readonly #graphs: GraphIndex;
  readonly #search: SearchIndex;
  readonly #firstAnswer: FirstAnswer;
  #history: Promise<History> | undefined;
  /** The files whose text came from memory, and so was not checked against the disk. */
  readonly recalled = new Set<FileRecord>();

  constructor(
    readonly fileSet: FileSet,
    private readonly view: View,
    private readonly resources: Resources,
  ) {
    this.#analyser = new Analyser(fileSet, resources.artifacts, resources.pool, resources.run);
    this.#search = new SearchIndex(view, this.#analyser, resources);
    this.#graphs = new GraphIndex(this, view, this.#analyser, resources);
    const context = { ...resources, view, files: fileSet, analyser: this.#analyser, search: this.#search };
    this.#firstAnswer = new FirstAnswer({ ...context, graphs: this.#graphs });
    this.vectors = resources.embedding && new VectorIndex({ ...resources.embedding, ...context });
  }

  get currentFolder(): string {
    return this.resources.run.currentFolder;
  }

  async files(): Promise<readonly CorpusFile[]> {
    return this.view.files;
  }

  async table(): Promise<FileTable> {
    return this.view.table;
  }

  async skipped(): Promise<readonly Skip[]> {
    // A saved pack that the request names is among the files.
    return this.fileSet.skipped.filter(
      ({ path, reason }) => reason !== SAVED_PACK || !findPath(this.view.files, path),
    );
  }

  async explain({ path }: FileRef): Promise<PathVerdict> {
    const skip = this.fileSet.skipped.find((each) => isWithin(path, each.path));
    if (!skip) return citedFrom(this, await this.fileSet.explain(path));
    const subject = skip.path === path ? "" : `${relativePath(this, skip.path)} is `;
    return { path, status: "skipped", reason: `${subject}skipped: ${skip.reason}` };
  }

  async text(file: FileRef): Promise<string> {
    const { record, encoding, grammar, key: sourceKey } = this.view.sourceOf(file);
    const key = `text ${sourceKey}`;
    const remembered = this.resources.memory.get<string>(key);
    if (remembered !== undefined) {
      this.recalled.add(record);
      return remembered;
    }
    const { text } = sourceText(await this.fileSet.read(record), encoding, grammar);
    return this.resources.memory.set(key, text, text.length * 2);
  }

  outlines(files: readonly FileRef[]): Promise<Outline[]> {
    return this.#analyser.outlines(files.map((file) => this.view.sourceOf(file)));
  }

  async features(ids: readonly FileId[]): Promise<DocumentFeatures[]> {
    const snapshots = [this.#search.snapshot, this.#firstAnswer.sample?.snapshot];
    const storedOf = (id: FileId): DocumentFeatures | undefined =>
      snapshots[0]?.featuresOf(id) ?? snapshots[1]?.featuresOf(id);
    const stored = ids.map(storedOf);
    const missing = ids.filter((_, at) => !stored[at]);
    if (missing.length === 0) return stored as DocumentFeatures[];
    // A first answer, or a search without the keyword retriever, can lead to files that are not indexed.
    const documents: IndexedDocument[] = [];
    await this.#analyser.documents(
      distinct(this.view.sourcesAt(missing)),
      {},
      (document) => void documents.push(document),
    );
    const made = snapshotInMemory(this.view.table, this.view.keys, documents);
    return ids.map((id, at) => required(stored[at] ?? made.featuresOf(id), "a file's features"));
  }

  isCostly(id: FileId): boolean {
    return this.#firstAnswer.isCostly(id);
  }

  candidates(query: TermQuery): Promise<TermMatches> {
    return this.#firstAnswer.search(query);
  }

  async nearest(query: MeaningQuery): Promise<Nearness | "off" | undefined> {
    if (!this.vectors) return "off";
    if (this.#firstAnswer.sample) return undefined;
    await this.#search.complete();
    return this.vectors.nearest(query);
  }

  /** Call it once the answer is made. Reports whether part of the index was missing, and arranges to finish it. */
  async conclude(): Promise<"complete" | "partial"> {
    if (!(await this.#firstAnswer.conclude()) && !this.vectors?.isPartial) return "complete";
    const failure = this.resources.store.notes.failure();
    if (failure) this.resources.run.warn(failure);
    return "partial";
  }

  async mayContain(literals: readonly string[]): Promise<readonly CorpusFile[]> {
    return this.#search.snapshot.mayContain(literals);
  }

  graph(options: GraphOptions = {}): Promise<LinkGraph> {
    const { focus } = this.#firstAnswer;
    return focus ? this.#graphs.limitedTo(focus) : this.#graphs.graph(options);
  }

  activity(files: readonly FileRef[]): Promise<Activity> {
    const { store, git, run } = this.resources;
    return readActivity(this.fileSet, files, { git, now: store.clock.now(), run });
  }

  history(): Promise<History> {
    this.#history ??= loadHistory(this.fileSet, this.resources);
    return this.#history;
  }

  async linesChanged(ids: readonly string[]): Promise<ReadonlyMap<string, readonly LineCount[]>> {
    const changes = ids.length > 0 ? (await this.history()).withIds(ids) : [];
    return readLineCounts(this.fileSet, changes, this.resources);
  }

  /** Indexes these files now, instead of when a task first needs them. */
  async index(files: readonly CorpusFile[], force: boolean): Promise<void> {
    await this.#search.update({ files, force });
    await this.#search.compact();
  }

  /** Indexes all files, with their links and their path fields. */
  async indexAll(force: boolean): Promise<LinkGraph> {
    const { run, links, index, store } = this.resources;
    this.view.leaveUpkeep = undefined;
    const graph = await this.#linkBeside((onStart) => this.#search.update({ force, onStart }), force);
    await links.save();
    await this.#search.compact();
    await runLater(this.view.table.paths.complete(), run);
    index.savePaths();
    store.notes.saveFailure(undefined);
    return graph;
  }

  /** How many files a search would have to index first, and the indexed ones that did not parse cleanly. */
  health(): { pending: number; partlyParsed: Skip[] } {
    const { snapshot } = this.#search;
    return {
      pending: snapshot.documents.keys.withCopies(snapshot.documents.missing).length,
      partlyParsed: snapshot.partlyParsed(),
    };
  }

  async tokenCounts(files: readonly CorpusFile[], tokenizer: TokenizerName): Promise<Map<string, number>> {
    const { artifacts, run } = this.resources;
    const counts = new Map<string, number>();
    for (const file of files) {
      await run.pause();
      run.progress("counting", counts.size, files.length);
      // The source's key also names the version of the decoder.
      const key = `${this.view.sourceOf(file).key} ${tokenizer} ${codeVersion("tokens")}`;
      let count = artifacts.tokenCount(key);
      if (count === undefined) {
        count = (await loadTokenizer(tokenizer)).count(await this.text(file));
        await artifacts.put(key, packJson(count));
      }
      counts.set(file.path, count);
    }
    return counts;
  }

  /** Links while indexing runs, since linking uses only the main thread and the workers can parse meanwhile. */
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
}
