import { targetInside, toTarget } from "../config/real-path.js";
import { loadSettings } from "../config/settings.js";
import { DEFAULT_SETTINGS, type Settings } from "../config/settings-schema.js";
import { messageOf, RepobriefError } from "../core/errors.js";
import type { RelatedIssue } from "../core/issue.js";
import type { Warned } from "../core/notice.js";
import type { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import { ArtifactCache } from "../indexer/artifact-cache.js";
import { Consent } from "../indexer/consent.js";
import type { Haste } from "../indexer/first-answer/haste.js";
import type { LocalCorpus } from "../indexer/local-corpus.js";
import type { Resources } from "../indexer/resources.js";
import { languageCalled, PARSED_LANGUAGES } from "../outline/languages.js";
import type { PackContextRequest } from "../pack/pack-context.js";
import type { SelectionRequest } from "../pack/select/selection.js";
import { relatedIssues } from "../retrieve/issues.js";
import { SIGNALS } from "../retrieve/signals.js";
import { repair } from "../store/repair.js";
import { isStorageFailure } from "../store/storage-error.js";
import { nearest } from "../text/wording.js";
import { readHead } from "../workspace/activity.js";
import { findTop } from "../workspace/git/git-folder.js";
import { findCommit } from "../workspace/git/revisions.js";
import type { WorkingTree } from "../workspace/working-tree.js";
import { choicesOf } from "./choices.js";
import { Corpora, type Scoping } from "./corpora.js";
import type { OpenWorkspace } from "./open-workspace.js";
import { type Opened, packRequestOf, type QueryContext, selectionOf } from "./query-context.js";
import { logQuery } from "./query-log.js";
import { rerankRefusal } from "./rerank-consent.js";
import type { Runtime } from "./runtime.js";

/** Reads the working tree without an editor's unsaved text. */
export const ON_DISK: Scoping = { useWorkingSet: false };

/** A result, with the request's warnings and the files whose text came from an editor. */
export type WithWarnings<Result> = Result & Warned & { unsavedFiles?: string[] };

const TIDY_INTERVAL_MS = 10 * 60_000;
export const TIDY_AFTER_FILES = 100;

/** One attempt at one request on one workspace. */
export class RequestContext implements QueryContext {
  readonly startedAt = performance.now();
  readonly settings: Settings;
  readonly resources: Resources;
  readonly workspace: OpenWorkspace;
  readonly #corpora: Corpora;
  readonly #laterWrites: (() => unknown)[] = [];
  #release: (() => void) | undefined;

  constructor(
    readonly root: string,
    readonly run: Run,
    readonly runtime: Runtime,
    /** Paths whose entries in the stat cache have proved wrong. */
    distrusted: ReadonlySet<string>,
  ) {
    this.settings = loadSettings(root, runtime.settingsFile, (message) => run.warn(message));
    warnOfUnknownNames(this.settings, run);
    const memory = runtime.memoryFor(this.settings.cache);
    const choice = runtime.models.embedder(this.settings.embedding);
    this.workspace = runtime.workspace(root);
    const { store, git, links } = this.workspace;
    this.resources = {
      store,
      index: this.workspace.index,
      git,
      links,
      memory,
      run,
      consent: new Consent(store.notes),
      pool: runtime.pool,
      artifacts: new ArtifactCache(store, memory, run),
      waitForBytes: this.settings.parsing.waitForMB * 1024 ** 2,
      haste: hasteUnder(this.settings, runtime.haste),
      afterReply: (write) => this.#laterWrites.push(write),
      defer: () => runtime.defer(root),
      embedding: choice && { choice, settings: this.settings.embedding },
    };
    const { workspace, settings, resources } = this;
    this.#corpora = new Corpora({
      root,
      workspace,
      settings,
      resources,
      distrusted,
      home: runtime.home,
      editor: runtime.editors.get(root),
      leaveUpkeep: runtime.scheduler?.upkeepOf(root),
    });
    this.#release = workspace.lease();
  }

  /** The working tree as it is now, or the commit that `ref` names. */
  corpus(request: Scoping): Promise<{ corpus: LocalCorpus; commit?: string }> {
    return this.#corpora.open(request);
  }

  /** The working tree as it is on disk, under the default rules. */
  workingTree(): Promise<WorkingTree> {
    return this.#corpora.workingTree();
  }

  /** For a reply: the files whose text was the editor's, if there were any. */
  get unsaved(): { unsavedFiles?: string[] } {
    const { unsavedFiles } = this.#corpora;
    return unsavedFiles.length > 0 ? { unsavedFiles } : {};
  }

  withWarnings<Result>(result: Result): WithWarnings<Result> {
    return { ...result, ...this.unsaved, ...this.run.warned };
  }

  async open(request: Scoping): Promise<Opened> {
    return this.opened(await this.corpus(request));
  }

  opened({ corpus, commit }: { corpus: LocalCorpus; commit?: string }): Opened {
    return {
      corpus,
      commit: async () => commit ?? readHead(this.root, this.resources),
      conclude: async (query, links = "complete") => {
        if (query) logQuery(this.resources, query, corpus.vectors?.queryVector);
        return (await corpus.conclude()) === "partial" ? "partial" : links;
      },
    };
  }

  now(): number {
    return this.runtime.clock.now();
  }

  folderNamed(path: string): string {
    return toTarget(this.root, path);
  }

  issuesLike(query: string): RelatedIssue[] {
    return relatedIssues(this.resources.store.issuesFor(this.run.currentFolder), query);
  }

  selection(request: Scoping): SelectionRequest {
    return selectionOf(request, {
      targets: [...(request.files ?? []), ...(request.folders ?? [])].map((path) =>
        toTarget(this.root, path),
      ),
      choices: choicesOf(this.resources.store, request, this.run.currentFolder),
      defaults: this.settings.selection,
    });
  }

  /**
   * The open files from the request and the editor. A path outside the workspace stays as it is, and later causes a
   * warning.
   */
  openFiles(request: Scoping): string[] {
    const inEditor = this.#corpora.editorFor(request)?.openFiles ?? [];
    return [...new Set([...(request.openFiles ?? []), ...inEditor])].map(
      (path) => targetInside(this.root, path) ?? path,
    );
  }

  packRequest(request: Scoping): PackContextRequest {
    const { settings, run, runtime } = this;
    const like = {
      targets: (request.like ?? []).map((target) => toTarget(this.root, target)),
      commitNamed: async (revision: string): Promise<string | undefined> =>
        findTop(this.root) && runLater(findCommit(this.root, revision), run),
    };
    const have = request.have?.map((target) => toTarget(this.root, target));
    const own = { selection: this.selection(request), openFiles: this.openFiles(request), like, have };
    return packRequestOf(request, own, {
      settings,
      run,
      models: runtime.models,
      refusalOf: (paths) => rerankRefusal(this.resources, settings, request, paths),
    });
  }

  /** Throws if the home is temporary. Call this before saving anything that the user made. */
  requireLastingHome(): void {
    const { homeWarning } = this.runtime;
    if (homeWarning) throw new RepobriefError("storage_failed", "Nothing was saved.", homeWarning);
  }

  /** Checks that the answer is fresh, and schedules what the request computed to be saved after the reply. */
  finish(): void {
    const { store, artifacts, index, afterReply } = this.resources;
    const { counts } = this.run;
    this.#corpora.check();
    if (artifacts.hasUnwritten) afterReply(() => artifacts.flush());
    if (index.hasUnsavedPaths) afterReply(() => index.savePaths());
    if (Object.values(counts).some(Boolean)) afterReply(() => store.write("addMetrics", counts));
    if (artifacts.grew && counts.parsed > TIDY_AFTER_FILES) afterReply(() => this.tidy());
    else if (artifacts.grew) afterReply(() => this.tidyIfDue());
  }

  /** Enforces the disk limit, but at most every few minutes, because looking at every index takes a while. */
  async tidyIfDue(): Promise<void> {
    const { notes, clock } = this.resources.store;
    if (Math.abs(clock.now() - (notes.tidiedAt() ?? 0)) > TIDY_INTERVAL_MS) await this.tidy();
  }

  /** Resolves once the logs and metrics of earlier requests are written. */
  earlierWrites(): Promise<void> {
    return this.runtime.afterReply.settled();
  }

  tidy(): Promise<void> {
    this.resources.artifacts.grew = false;
    this.resources.store.notes.saveTidiedAt(this.now());
    return this.resources.store.tidy(this.settings.cache.maxDiskGB * 1024 ** 3);
  }

  close(): void {
    this.#corpora.close();
    const [release, writes] = [this.#release, this.#laterWrites.splice(0)];
    this.#release = undefined;
    if (writes.length === 0) release?.();
    else this.runtime.afterReply.add(() => this.#writeLater(writes, release));
  }

  /** No request waits for these writes, so a failure becomes a warning event. */
  async #writeLater(writes: readonly (() => unknown)[], release: (() => void) | undefined): Promise<void> {
    const failures: unknown[] = [];
    for (const write of writes)
      await (async (): Promise<unknown> => write())().catch((error: unknown) => failures.push(error));
    const [failure] = failures;
    try {
      if (isStorageFailure(failure)) this.workspace.retire();
      release?.();
      if (failures.length > 0)
        this.runtime.warn(this.root, repair(this.workspace.store, failure) ?? describeLostWrite(failure));
    } catch (error) {
      this.runtime.warn(this.root, describeLostWrite(error));
    }
  }
}

/** A user who has set `waitForMB` gets exactly that wait, with no time limit. */
function hasteUnder({ parsing }: Settings, haste: Haste | undefined): Haste | undefined {
  const isChosen = parsing.waitForMB !== DEFAULT_SETTINGS.parsing.waitForMB;
  return haste && isChosen ? { ...haste, indexingMs: Number.POSITIVE_INFINITY } : haste;
}

function describeLostWrite(error: unknown): string {
  return `The query log, the metrics or a cache could not be written: ${messageOf(error)}.`;
}

/** The settings schema cannot check the names of languages and signals, which are defined in later layers. */
function warnOfUnknownNames(settings: Settings, run: Run): void {
  const { languages, fileTypes } = settings.parsing;
  for (const [setting, unknown] of Object.entries({
    languages: languages.filter((name) => !PARSED_LANGUAGES.includes(name)),
    fileTypes: Object.values(fileTypes).filter((name) => !languageCalled(name)),
  }))
    for (const name of unknown)
      run.warn(
        `parsing.${setting}: there is no parser for ${name}. The choices are ${PARSED_LANGUAGES.join(", ")}.`,
      );
  for (const name of Object.keys(settings.ranking.weights)) {
    if (Object.hasOwn(SIGNALS, name)) continue;
    const guess = nearest(name, Object.keys(SIGNALS));
    const hint = guess ? `Did you mean ${guess}?` : "`repobrief search --json` shows their names.";
    run.warn(`ranking.weights: there is no signal ${name}. ${hint}`);
  }
}
