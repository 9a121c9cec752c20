import { resolve } from "node:path";
import { resolveLinks } from "../config/real-path.js";
import type { Settings } from "../config/settings-schema.js";
import type { CorpusFile } from "../core/files.js";
import { toWorkspacePath } from "../core/paths.js";
import { runLater } from "../core/steps.js";
import { codeVersion } from "../indexer/code-versions.js";
import { LocalCorpus } from "../indexer/local-corpus.js";
import type { Resources } from "../indexer/resources.js";
import { sourcesOf } from "../indexer/view.js";
import { FileTable } from "../snapshot/file-table.js";
import { PathIndex } from "../snapshot/path-index.js";
import { CommitTree } from "../workspace/commit-tree.js";
import type { FileSet } from "../workspace/file-set.js";
import { resolveCommit } from "../workspace/git/revisions.js";
import { Rules } from "../workspace/ignore/rules.js";
import { usualRules } from "../workspace/ignore/usual.js";
import { WorkingTree } from "../workspace/working-tree.js";
import type { EditorState } from "./editor.js";
import type { OpenWorkspace } from "./open-workspace.js";
import type { Parsed } from "./requests.js";
import type { Runtime } from "./runtime.js";

/** The parts of any request that say which files it is about. */
export type Scoping = Parsed<"context"> & {
  /** The staged files, in place of those of `ref`, which they follow. */
  isStaged?: boolean;
  /** Of `ref`, only these files. */
  only?: readonly string[];
};

interface Ground {
  root: string;
  workspace: OpenWorkspace;
  settings: Settings;
  resources: Resources;
  runtime: Runtime;
  distrusted: ReadonlySet<string>;
}

/** A file system's clock may lag this far behind ours. */
const CLOCK_LAG_MS = 20;

/** Opens the sets of files that one attempt at a request is over. */
export class Corpora {
  /** The files whose text was the editor's. */
  unsavedFiles: string[] = [];
  readonly #opened: LocalCorpus[] = [];
  readonly #commits: CommitTree[] = [];
  readonly #startedAt = Date.now() - CLOCK_LAG_MS;

  constructor(private readonly ground: Ground) {}

  editorFor({ useWorkingSet = true, ref }: Scoping): EditorState | undefined {
    return useWorkingSet && ref === undefined ? this.ground.runtime.editors.get(this.ground.root) : undefined;
  }

  workingTree(): Promise<WorkingTree> {
    const { workspace, settings, resources, runtime } = this.ground;
    return workspace.current(usualRules(settings, runtime.home), resources.run);
  }

  async open(request: Scoping): Promise<{ corpus: LocalCorpus; commit?: string }> {
    const { root, workspace, settings, resources, distrusted } = this.ground;
    const { run } = resources;
    const usual = usualRules(settings, this.ground.runtime.home);
    const { useGitignore = usual.useGitignore, useAiIgnore = usual.useAiIgnore, unignore = [] } = request;
    const output = request.outputFile && resolveLinks(resolve(request.outputFile));
    const ownPlaces = { ...usual.ownPlaces, ...(output && { "--output": output }) };
    const rules = (): Rules =>
      new Rules(
        root,
        {
          ...usual,
          useGitignore,
          useAiIgnore,
          unignore: [...usual.unignore, ...unignore],
          ownPlaces,
        },
        resources.git,
      );
    const hasUsualRules =
      useGitignore === usual.useGitignore && useAiIgnore === usual.useAiIgnore && unignore.length === 0;

    if (hasUsualRules && request.ref === undefined && !request.isStaged) {
      const saved = await workspace.current(usual, run);
      const edited = await this.#withUnsaved(saved, request);
      const { languages } = settings.parsing;
      workspace.views.set("saved", await sourcesOf(saved.records, languages, run, this.#tableOf));
      if (this.editorFor(request))
        workspace.views.set("edited", await sourcesOf(edited.records, languages, run, this.#tableOf));
      const outputPath = output && toWorkspacePath(root, output);
      return {
        corpus: await this.#corpusOf(outputPath ? edited.without(outputPath, rules()) : edited, true),
      };
    }
    const own = rules();
    const commit = request.ref && (await runLater(resolveCommit(root, request.ref), run));
    const fileSet =
      commit || request.isStaged
        ? await CommitTree.load(own, { commit, isStaged: request.isStaged, only: request.only }, run)
        : await this.#withUnsaved(await workspace.scan(own, distrusted, run), request);
    if (fileSet instanceof CommitTree) this.#commits.push(fileSet);
    for (const warning of own.warnings) run.warn(warning);
    return { corpus: await this.#corpusOf(fileSet, false), commit };
  }

  /** No event shows that one was lost, so the files that an answer may quote are looked at once more. */
  check(): void {
    for (const { fileSet, recalled } of this.ground.workspace.tree.watchedFolders === undefined
      ? []
      : this.#opened)
      if (fileSet instanceof WorkingTree)
        for (const record of recalled) fileSet.checkAsOf(record, this.#startedAt);
  }

  readonly #tableOf = (files: readonly CorpusFile[]): FileTable => {
    const { store } = this.ground.resources;
    const stored = store.paths ? undefined : store.folder.open("paths", codeVersion("paths"));
    const table = new FileTable(files, store.paths ?? (stored && PathIndex.read(stored)));
    store.paths = table.paths;
    return table;
  };

  close(): void {
    for (const commit of this.#commits) commit.close();
    const { root, runtime, workspace } = this.ground;
    for (const corpus of this.#opened) if (workspace.dropView(corpus)) runtime.caretaker?.upkeepOf(root)?.();
  }

  async #withUnsaved(saved: WorkingTree, request: Scoping): Promise<WorkingTree> {
    const overlaid = await this.editorFor(request)?.unsaved.over(saved);
    if (!overlaid) return saved;
    this.unsavedFiles = overlaid.paths;
    for (const warning of overlaid.warnings) this.ground.resources.run.warn(warning);
    return overlaid.paths.length > 0 ? overlaid.tree : saved;
  }

  async #corpusOf(fileSet: FileSet, isPrimary: boolean): Promise<LocalCorpus> {
    const { root, workspace, settings, resources, runtime } = this.ground;
    const sources = await sourcesOf(
      fileSet.records,
      settings.parsing.languages,
      resources.run,
      this.#tableOf,
    );
    const view = isPrimary
      ? {
          ...sources,
          isPrimary,
          siblings: () => workspace.views.values(),
          leaveUpkeep: runtime.caretaker?.upkeepOf(root),
        }
      : { ...sources, isPrimary, siblings: () => [] };
    const corpus = new LocalCorpus(fileSet, view, resources);
    if (isPrimary) workspace.views.set(corpus, sources);
    this.#opened.push(corpus);
    return corpus;
  }
}
