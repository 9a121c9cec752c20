import { resolve } from "node:path";
import { resolveLinks, targetInside } from "../config/real-path.js";
import type { Settings } from "../config/settings-schema.js";
import { toWorkspacePath } from "../core/paths.js";
import { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import { CensusTaker } from "../indexer/first-answer/census.js";
import { LocalCorpus } from "../indexer/local-corpus.js";
import type { Resources } from "../indexer/resources.js";
import { asStated } from "../indexer/stated-languages.js";
import { View } from "../indexer/view.js";
import { splitPart } from "../pack/select/parts.js";
import { termsOfVariants } from "../snapshot/corpus.js";
import { CommitTree } from "../workspace/commit-tree.js";
import type { FileSet } from "../workspace/file-set.js";
import { resolveCommit } from "../workspace/git/revisions.js";
import { Rules } from "../workspace/ignore/rules.js";
import { usualRules } from "../workspace/ignore/usual.js";
import { withNamedPacks } from "../workspace/named-packs.js";
import type { UnsavedTexts } from "../workspace/unsaved.js";
import { WorkingTree } from "../workspace/working-tree.js";
import type { OpenWorkspace } from "./open-workspace.js";
import type { Parsed } from "./requests.js";

/** The parts of any request that determine which files it reads. */
export type Scoping = Parsed<"context"> & {
  /** Reads the staged files instead of the files of `ref`, which is then their parent commit. */
  isStaged?: boolean;
  /** Reads only these files of `ref`. */
  only?: readonly string[];
  /** Applies other tools' privacy files, whatever the user's settings say. */
  usePrivacyFiles?: true;
  /** What a search is for. */
  query?: string;
};

/** What an editor last reported for a workspace. */
export interface EditorState {
  /** Paths from the root. The file with the cursor ends in `:LINE`. */
  openFiles: readonly string[];
  unsaved: UnsavedTexts;
}

interface CorporaContext {
  root: string;
  workspace: OpenWorkspace;
  settings: Settings;
  resources: Resources;
  home: string;
  editor: EditorState | undefined;
  /** Asks the scheduler to maintain the index later. Without it, the request does that itself. */
  leaveUpkeep: (() => void) | undefined;
  distrusted: ReadonlySet<string>;
}

/** A file system's clock may lag this far behind ours. */
const CLOCK_LAG_MS = 20;

/** Opens the sets of files that one attempt at a request reads. */
export class Corpora {
  /** The files whose text was the editor's. */
  unsavedFiles: string[] = [];
  readonly #opened: LocalCorpus[] = [];
  readonly #commits: CommitTree[] = [];
  readonly #startedAt = Date.now() - CLOCK_LAG_MS;

  constructor(private readonly context: CorporaContext) {}

  editorFor({ useWorkingSet = true, ref }: Scoping): EditorState | undefined {
    return useWorkingSet && ref === undefined ? this.context.editor : undefined;
  }

  workingTree(): Promise<WorkingTree> {
    const { workspace, settings, resources, home } = this.context;
    return workspace.current(usualRules(settings, home), resources.run);
  }

  async open(request: Scoping): Promise<{ corpus: LocalCorpus; commit?: string }> {
    const { root, workspace, settings, resources, distrusted } = this.context;
    const { run } = resources;
    const usual = usualRules(settings, this.context.home);
    const { useGitignore = usual.useGitignore, useAiIgnore = usual.useAiIgnore, unignore = [] } = request;
    const { usePrivacyFiles = usual.usePrivacyFiles } = request;
    const output = request.outputFile && resolveLinks(resolve(request.outputFile));
    const ownPlaces = { ...usual.ownPlaces, ...(output && { "--output": output }) };
    const rules = (): Rules =>
      new Rules(
        root,
        {
          ...usual,
          useGitignore,
          useAiIgnore,
          usePrivacyFiles,
          unignore: [...usual.unignore, ...unignore],
          ownPlaces,
        },
        resources.git,
      );
    const hasUsualRules =
      useGitignore === usual.useGitignore &&
      useAiIgnore === usual.useAiIgnore &&
      usePrivacyFiles === usual.usePrivacyFiles &&
      unignore.length === 0;

    if (hasUsualRules && request.ref === undefined && !request.isStaged) {
      if (workspace.tree.lastRecords(usual).length === 0) await this.#prepareForFirstScan(request);
      const saved = await workspace.current(usual, run, resources.censusTaker?.onRead);
      const { index, afterReply } = resources;
      const records = await asStated(saved.records, saved, settings.parsing);
      if (index.follow({ root, records }, settings.parsing.languages))
        afterReply(() => index.purge(new Run()));
      const edited = await this.#withUnsaved(saved, request);
      const outputPath = output && toWorkspacePath(root, output);
      return {
        corpus: await this.#corpusOf(
          outputPath ? edited.without(outputPath, rules()) : edited,
          request,
          true,
        ),
      };
    }
    const own = rules();
    const commit = request.ref && (await runLater(resolveCommit(root, request.ref), run));
    // A watched tree is free to get, and saves the gate from walking the folders.
    const today =
      hasUsualRules && workspace.tree.watchedFolders !== undefined
        ? await workspace.current(usual, run)
        : undefined;
    const fileSet =
      commit || request.isStaged
        ? await CommitTree.load(own, { commit, isStaged: request.isStaged, only: request.only, today }, run)
        : await this.#withUnsaved(await workspace.scan(own, distrusted, run), request);
    if (fileSet instanceof CommitTree) this.#commits.push(fileSet);
    for (const warning of own.warnings) run.warn(warning);
    return { corpus: await this.#corpusOf(fileSet, request, false), commit };
  }

  /** Checks again the files that the answer may quote, because a watcher can lose events without any sign. */
  check(): void {
    for (const { fileSet, recalled } of this.context.workspace.tree.watchedFolders === undefined
      ? []
      : this.#opened)
      if (fileSet instanceof WorkingTree)
        for (const record of recalled) fileSet.checkAsOf(record, this.#startedAt);
  }

  close(): void {
    for (const commit of this.#commits) commit.close();
  }

  /** Nothing is indexed yet, so the parser starts, and a first answer's terms are counted, during the scan. */
  async #prepareForFirstScan({ task, query = task }: Scoping): Promise<void> {
    const { resources } = this.context;
    resources.pool.start();
    if (!query) return;
    const { terms } = (await import("../retrieve/query/query.js")).parseQuery(query);
    resources.censusTaker = new CensusTaker(termsOfVariants(Object.values(terms)), resources.pool);
  }

  async #withUnsaved(saved: WorkingTree, request: Scoping): Promise<WorkingTree> {
    const overlaid = await this.editorFor(request)?.unsaved.over(saved);
    if (!overlaid) return saved;
    this.unsavedFiles = overlaid.paths;
    for (const warning of overlaid.warnings) this.context.resources.run.warn(warning);
    return overlaid.paths.length > 0 ? overlaid.tree : saved;
  }

  /** The files that the request names individually, whole or in part. */
  #namedPaths({ files = [], choices = [] }: Scoping): string[] {
    return [...files, ...choices.flatMap(({ path, mode }) => (mode === "full" ? path : []))]
      .flatMap((named) => targetInside(this.context.root, named) ?? [])
      .flatMap((target) => [target, ...splitPart(target).map(({ path }) => path)]);
  }

  async #corpusOf(fileSet: FileSet, request: Scoping, isUsual: boolean): Promise<LocalCorpus> {
    const { settings, resources, leaveUpkeep } = this.context;
    const usable = await withNamedPacks(fileSet, this.#namedPaths(request));
    const isPrimary = isUsual && usable === fileSet.records;
    const records = await asStated(usable, fileSet, settings.parsing);
    const list = resources.index.listOf(records, settings.parsing.languages);
    const corpus = new LocalCorpus(
      fileSet,
      new View(list, isPrimary, isPrimary ? leaveUpkeep : undefined),
      resources,
    );
    this.#opened.push(corpus);
    return corpus;
  }
}
