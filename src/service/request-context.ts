import { resolve } from "node:path";
import { loadSettings } from "../config/settings.js";
import type { Settings } from "../config/settings-schema.js";
import { RETRIEVER_NAMES } from "../config/values.js";
import { RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import { ArtifactCache } from "../indexer/artifact-cache.js";
import { textVersion } from "../indexer/code-versions.js";
import { LocalCorpus, type Resources } from "../indexer/local-corpus.js";
import { sourcesOf } from "../indexer/source.js";
import { ModelError } from "../models/model.js";
import { PARSED_LANGUAGES } from "../outline/languages.js";
import type { SelectionRequest } from "../pack/select/selection.js";
import type { SurveyRequest } from "../pack/surveyor.js";
import type { Judge } from "../rank/rerank.js";
import { SIGNALS } from "../retrieve/signals.js";
import { layoutOf } from "../store/layout.js";
import { Store } from "../store/store.js";
import { nearest } from "../text/wording.js";
import { CommitTree } from "../workspace/commit-tree.js";
import type { FileSet } from "../workspace/file-set.js";
import { resolveCommit } from "../workspace/git/repository.js";
import { Rules } from "../workspace/ignore/rules.js";
import { scanWorkingTree } from "../workspace/working-tree.js";
import { resolveLinks, toTarget } from "./locations.js";
import type { Parsed } from "./requests.js";
import type { Runtime } from "./runtime.js";

/** The parts of any request that say which files it is about. */
type Scoping = Parsed<"context">;

/** One attempt at one request on one workspace. */
export class RequestContext {
  readonly settings: Settings;
  readonly resources: Resources;
  readonly #fileSets: FileSet[] = [];

  constructor(
    readonly root: string,
    readonly run: Run,
    private readonly runtime: Runtime,
    /** Paths whose entries in the stat cache have proved wrong. */
    private readonly distrusted: ReadonlySet<string>,
  ) {
    this.settings = loadSettings(root, runtime.settingsFile, (message) => run.warn(message));
    for (const name of this.settings.parsing.languages.filter((each) => !PARSED_LANGUAGES.includes(each))) {
      run.warn(
        `parsing.languages: there is no parser for ${name}. The choices are ${PARSED_LANGUAGES.join(", ")}.`,
      );
    }
    for (const name of Object.keys(this.settings.ranking.weights)) {
      if (Object.hasOwn(SIGNALS, name)) continue;
      const guess = nearest(name, Object.keys(SIGNALS));
      const hint = guess ? `Did you mean ${guess}?` : "`repobrief search --explain` shows their names.";
      run.warn(`ranking.weights: there is no signal ${name}. ${hint}`);
    }
    const store = new Store(layoutOf(runtime.home, root), runtime.clock, runtime.writer);
    const memory = runtime.memoryFor(this.settings.cache);
    const choice = runtime.models.embedder(this.settings.embedding);
    this.resources = {
      store,
      memory,
      run,
      pool: runtime.pool,
      artifacts: new ArtifactCache(store, memory, run),
      embedding: choice && { choice, settings: this.settings.embedding, defer: () => runtime.defer(root) },
    };
  }

  open(): Promise<void> {
    return this.resources.store.write("prepare", textVersion());
  }

  /** The working tree as it is now, or the commit that `ref` names. */
  async corpus(request: Scoping): Promise<{ corpus: LocalCorpus; commit?: string }> {
    const { selection, parsing } = this.settings;
    const {
      useGitignore = selection.useGitignore,
      useAiIgnore = selection.useAiIgnore,
      unignore = [],
    } = request;
    const ownPlaces = {
      REPOBRIEF_HOME: resolveLinks(this.runtime.home),
      ...(request.outputFile && { "--output": resolveLinks(resolve(request.outputFile)) }),
    };
    const options = { useGitignore, useAiIgnore, unignore: [...selection.unignore, ...unignore], ownPlaces };
    const rules = new Rules(this.root, options, this.run);
    const hasUsualRules = useGitignore === selection.useGitignore && useAiIgnore === selection.useAiIgnore;
    const isPrimary = hasUsualRules && unignore.length === 0 && request.ref === undefined;

    const commit = request.ref && (await resolveCommit(this.root, request.ref));
    const fileSet = commit
      ? await CommitTree.load(rules, commit, this.resources.store.snapshots, this.run)
      : await this.#scan(rules, isPrimary);
    this.#fileSets.push(fileSet);
    const view = { sources: sourcesOf(fileSet.records, parsing.languages), isPrimary };
    return { corpus: new LocalCorpus(fileSet, view, this.resources), commit };
  }

  selection(request: Scoping): SelectionRequest {
    return {
      targets: [...(request.files ?? []), ...(request.folders ?? [])].map((path) =>
        toTarget(this.root, path),
      ),
      patterns: request.patterns ?? [],
      include: request.include ?? [],
      exclude: request.excludePatterns ?? [],
      map: request.mapPatterns ?? [],
      defaults: this.settings.selection,
      hasTask: Boolean(request.task?.trim()),
    };
  }

  survey(request: Scoping): SurveyRequest {
    const openFiles = (request.openFiles ?? []).map((path) => {
      try {
        return toTarget(this.root, path);
      } catch (error) {
        // It then matches no file of the workspace, which is a warning.
        if (error instanceof RepobriefError && error.code === "path_outside_workspace") return path;
        throw error;
      }
    });
    return {
      selection: this.selection(request),
      openFiles,
      chunkTypes: request.chunkTypes ?? [],
      retrievers: request.retrievers ?? RETRIEVER_NAMES,
      judge: (request.rerank ?? this.settings.reranking.always) ? this.#judge : undefined,
      ranking: this.settings.ranking,
    };
  }

  /** Saves what the request has learnt. */
  async finish(): Promise<void> {
    const { store, artifacts } = this.resources;
    await artifacts.flush();
    if (Object.values(this.run.counts).some(Boolean)) await store.write("addMetrics", this.run.counts);
    if (artifacts.grew) await this.tidy();
  }

  tidy(): Promise<void> {
    this.resources.artifacts.grew = false;
    return this.resources.store.write("tidy", this.settings.cache.maxDiskGB * 1024 ** 3);
  }

  close(): void {
    for (const fileSet of this.#fileSets) fileSet.close();
    this.resources.store.close();
  }

  readonly #judge: Judge = async (query, texts) => {
    try {
      const reranker = await this.runtime.models.reranker(this.settings.reranking, this.run);
      return await reranker.score(query, texts, this.run);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.run.warn(`The results are not reranked. ${error.message} ${error.hint}`);
      return undefined;
    }
  };

  async #scan(rules: Rules, isPrimary: boolean): Promise<FileSet> {
    const { store } = this.resources;
    const known = store.stats();
    for (const path of this.distrusted) known.delete(path);
    const tree = await scanWorkingTree(rules, known, this.run);
    if (!isPrimary) return tree;
    const changed = tree.records.filter((record) => known.get(record.path) !== record);
    for (const { path } of tree.records) known.delete(path);
    if (changed.length + known.size > 0) await store.write("saveStats", changed, [...known.keys()]);
    return tree;
  }
}
