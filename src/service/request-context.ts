import { RETRIEVER_NAMES } from "../config/names.js";
import { targetInside, toTarget } from "../config/real-path.js";
import { loadSettings } from "../config/settings.js";
import type { Settings } from "../config/settings-schema.js";
import type { Run } from "../core/run.js";
import { ArtifactCache } from "../indexer/artifact-cache.js";
import type { LocalCorpus } from "../indexer/local-corpus.js";
import type { Resources } from "../indexer/resources.js";
import { ModelError } from "../models/model.js";
import { PARSED_LANGUAGES } from "../outline/languages.js";
import type { SelectionRequest } from "../pack/select/selection.js";
import type { SurveyRequest } from "../pack/surveyor.js";
import type { Judge } from "../rank/rerank.js";
import { SIGNALS } from "../retrieve/signals.js";
import { nearest } from "../text/wording.js";
import type { WorkingTree } from "../workspace/working-tree.js";
import { Corpora, type Scoping } from "./corpora.js";
import type { OpenWorkspace } from "./open-workspace.js";
import type { Runtime } from "./runtime.js";
import { choicesOf } from "./selections.js";

/** The working tree without what an editor has yet to save. */
export const ON_DISK: Scoping = { useWorkingSet: false };

/** Looking at every index can take seconds, so after a few files it waits this long. */
const TIDY = { afterMs: 10 * 60_000, afterFiles: 100 };

/** One attempt at one request on one workspace. */
export class RequestContext {
  readonly settings: Settings;
  readonly resources: Resources;
  readonly workspace: OpenWorkspace;
  readonly #corpora: Corpora;
  #release: (() => void) | undefined;

  constructor(
    readonly root: string,
    readonly run: Run,
    private readonly runtime: Runtime,
    /** Paths whose entries in the stat cache have proved wrong. */
    distrusted: ReadonlySet<string>,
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
    const memory = runtime.memoryFor(this.settings.cache);
    const choice = runtime.models.embedder(this.settings.embedding);
    this.workspace = runtime.workspace(root);
    const { store, git, links } = this.workspace;
    this.resources = {
      store,
      git,
      links,
      memory,
      run,
      pool: runtime.pool,
      artifacts: new ArtifactCache(store, memory, run),
      waitForBytes: this.settings.parsing.waitForMB * 1024 ** 2,
      defer: () => runtime.defer(root),
      embedding: choice && { choice, settings: this.settings.embedding },
    };
    const { workspace, settings, resources } = this;
    this.#corpora = new Corpora({ root, workspace, settings, resources, runtime, distrusted });
    this.#release = workspace.lease();
  }

  /** The working tree as it is now, or the commit that `ref` names. */
  corpus(request: Scoping): Promise<{ corpus: LocalCorpus; commit?: string }> {
    return this.#corpora.open(request);
  }

  /** As it is on disk, under the usual rules. */
  workingTree(): Promise<WorkingTree> {
    return this.#corpora.workingTree();
  }

  /** For a reply: the files whose text was the editor's, if there were any. */
  get unsaved(): { unsavedFiles?: string[] } {
    const { unsavedFiles } = this.#corpora;
    return unsavedFiles.length > 0 ? { unsavedFiles } : {};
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
      choices: choicesOf(this.resources.store, request),
      defaults: this.settings.selection,
      hasTask: Boolean(request.task?.trim()),
    };
  }

  survey(request: Scoping): SurveyRequest {
    const inEditor = this.#corpora.editorFor(request)?.openFiles ?? [];
    // One outside then matches no file of the workspace, which is a warning.
    const openFiles = [...new Set([...(request.openFiles ?? []), ...inEditor])].map(
      (path) => targetInside(this.root, path) ?? path,
    );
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
    this.#corpora.check();
    await artifacts.flush();
    if (Object.values(this.run.counts).some(Boolean)) await store.write("addMetrics", this.run.counts);
    const { tidiedAt = Number.NEGATIVE_INFINITY } = this.workspace;
    const isDue = store.clock.now() - tidiedAt > TIDY.afterMs || this.run.counts.parsed > TIDY.afterFiles;
    const isLeft = this.run.counts.parsed <= TIDY.afterFiles && this.runtime.caretaker?.upkeepOf(this.root);
    if (artifacts.grew && isDue && !isLeft) await this.tidy();
  }

  tidy(): Promise<void> {
    this.resources.artifacts.grew = false;
    this.workspace.tidiedAt = this.runtime.clock.now();
    return this.resources.store.write("tidy", this.settings.cache.maxDiskGB * 1024 ** 3);
  }

  close(): void {
    this.#corpora.close();
    this.#release?.();
    this.#release = undefined;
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
}
