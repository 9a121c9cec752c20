import type { Activity, LineCount } from "../core/activity.js";
import type { Clock } from "../core/clock.js";
import { inBatches, required, sum } from "../core/collections.js";
import type { CorpusFile, FileId, FileRef, PathVerdict, Skip } from "../core/files.js";
import { findPath, rangeBelow } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import { byPath } from "../core/paths.js";
import type { Graph } from "../graph/graph.js";
import type { Corpus, GraphOptions, TermMatches, TermQuery } from "../snapshot/corpus.js";
import { buildFeatures, DocumentFeatures } from "../snapshot/features.js";
import type { FileTable } from "../snapshot/file-table.js";
import type { History } from "../snapshot/history.js";
import type { MeaningQuery, Nearness } from "../snapshot/meaning.js";
import type { MemoryCache } from "../store/memory-cache.js";
import { listSome } from "../text/wording.js";
import { type Candidates, type GatherContext, gather } from "./gather.js";
import { activityOf, historyOf } from "./history.js";
import type { Layout } from "./layout.js";
import { isOfOtherModel } from "./probe.js";
import type { Question } from "./question.js";
import { matchesAmong, nearestAmong } from "./rescoring.js";
import type { TeamFile, TeamSnapshot } from "./snapshot.js";
import { TeamDocuments } from "./team-documents.js";
import { TeamGraph } from "./team-graph.js";

/** The most source that is linked for a request without a task. */
const LINKED_BYTES = 16 * 1024 * 1024;
/** The most text that is prefetched in one call. */
const PREFETCH_BYTES = 2 * 1024 * 1024;

/**
 * Presents some of the team's repositories as one corpus. The cluster chooses the candidates once, and all later work
 * is local.
 */
export class TeamCorpus implements Corpus {
  readonly #context: GatherContext;
  #gathered: Promise<Candidates> | undefined;
  #graph: Promise<Graph> | undefined;
  #history: Promise<History> | undefined;
  /** The files to prefetch from. A caller that asks for a list of files usually goes on to read them in order. */
  #likelyNext: readonly TeamFile[] = [];

  constructor(
    readonly snapshot: TeamSnapshot,
    { layout, question }: { layout: Layout; question: Question },
    private readonly shared: { memory: MemoryCache; clock: Clock },
  ) {
    this.#context = { snapshot, layout, question, contents: new TeamDocuments(snapshot, shared.memory) };
  }

  async files(): Promise<readonly CorpusFile[]> {
    return this.snapshot.files;
  }

  async table(): Promise<FileTable> {
    return this.snapshot.table;
  }

  /** Lists only the workspace's skipped files. Each push has already reported its own. */
  async skipped(): Promise<readonly Skip[]> {
    const skips: Skip[] = [];
    for (const mount of this.snapshot.mounts) {
      for (const { path: own, reason } of await mount.corpus.skipped()) {
        const path = mount.teamPathOf(own);
        if (path !== undefined) skips.push({ path, reason });
      }
    }
    return skips;
  }

  async explain({ path }: FileRef): Promise<PathVerdict> {
    const { files } = this.snapshot;
    const [start, end] = rangeBelow(files, path);
    return findPath(files, path) || end > start
      ? { path, status: "included", reason: "in the team index" }
      : { path, status: "missing", reason: "is not in the team index" };
  }

  async text(ref: FileRef): Promise<string> {
    const [{ contents }, file] = [this.#context, this.#fileOf(ref)];
    if (!contents.has(file, "text")) {
      const at = this.#likelyNext.indexOf(file);
      const [ahead = []] =
        at < 0 ? [] : inBatches(this.#likelyNext.slice(at), PREFETCH_BYTES, ({ size }) => size);
      await contents.load([file, ...ahead], ["text"]);
    }
    return contents.get(file, "text");
  }

  /** Unlike `text`, this holds nothing for the rest of the request, so it can stream whole repositories. */
  async readOnce(refs: readonly FileRef[]): Promise<string[]> {
    const [contents, files] = [
      new TeamDocuments(this.snapshot, this.shared.memory),
      refs.map((ref) => this.#fileOf(ref)),
    ];
    await contents.load(files, ["text"]);
    return files.map((file) => contents.get(file, "text"));
  }

  async outlines(refs: readonly FileRef[]): Promise<Outline[]> {
    const [{ contents }, files] = [this.#context, refs.map((ref) => this.#fileOf(ref))];
    await contents.load(files, ["outline"]);
    if (files.length > 1) this.#likelyNext = files;
    return files.map((file) => contents.get(file, "outline"));
  }

  async features(ids: readonly FileId[]): Promise<DocumentFeatures[]> {
    const { contents } = this.#context;
    const files = ids.map((id) => this.snapshot.files[id] as TeamFile);
    await contents.load(files, ["text", "outline"]);
    return files.map(
      (file) =>
        new DocumentFeatures(buildFeatures(contents.get(file, "text"), contents.get(file, "outline"))),
    );
  }

  async candidates(query: TermQuery): Promise<TermMatches> {
    return matchesAmong(this.#context, await this.#gather(query.among?.files), query);
  }

  async nearest(query: MeaningQuery): Promise<Nearness | "off" | undefined> {
    const { heads, cluster } = this.snapshot;
    const embedders = heads.map(({ embedder }) => embedder);
    if (!embedders.some(Boolean)) return "off";
    const meaning = await this.#context.question.meaning(embedders);
    if (typeof meaning !== "object") return meaning;
    const swapped = heads.filter((head) => isOfOtherModel(head, meaning.model)).map(({ name }) => name);
    if (swapped.length > 0) {
      cluster.run.warn(
        `Searching by words alone, without vectors. The model behind the name ${meaning.model.name} is not the one that made the vectors of ${listSome(swapped, 5)}. Use that model, or push again with --force.`,
      );
      return undefined;
    }
    const reposWithoutVectors = new Set(
      query.scope.flatMap(({ id, model, repo }: TeamFile) => (id && model !== meaning.model.id ? repo : [])),
    );
    const models = new Set(
      heads.flatMap(
        ({ name, embedder }) =>
          (reposWithoutVectors.has(name) && embedder !== meaning.model.name && embedder) || [],
      ),
    );
    if (reposWithoutVectors.size > 0) {
      const nextStep =
        models.size > 0
          ? `Set REPOBRIEF_EMBEDDER to ${[...models].join(" or ")}, or push again.`
          : "Push again with it.";
      cluster.run.warn(
        `Files of ${listSome([...reposWithoutVectors], 5)} have no vectors of ${meaning.model.name}, so they are found by words alone. ${nextStep}`,
      );
    }
    return nearestAmong(this.#context, await this.#gather(query.scope), meaning, query);
  }

  /**
   * Returns only the likeliest files: those found for a quotation in the question, or the candidates for any other
   * text.
   */
  async mayContain(literals: readonly string[]): Promise<readonly CorpusFile[]> {
    const { quotedFiles, files } = await this.#gather();
    const found = [
      ...literals.flatMap((literal) => quotedFiles.get(literal) ?? files),
      ...files.filter(({ id }) => !id),
    ];
    this.#likelyNext = [...new Set(found)].sort(byPath);
    return this.#likelyNext;
  }

  graph({ focus = [], maxParseBytes = 0 }: GraphOptions = {}): Promise<Graph> {
    const { files: all, cluster } = this.snapshot;
    const choose = async (): Promise<readonly TeamFile[]> => {
      if (this.#context.question.query.text !== "") return (await this.#gather()).files;
      if (sum(all, ({ size }) => size) <= maxParseBytes) return all;
      const [some = []] = inBatches(
        focus.map((ref) => this.#fileOf(ref)),
        LINKED_BYTES,
        ({ size }) => size,
      );
      return some;
    };
    this.#graph ??= choose().then(async (files) => {
      await this.#context.contents.load(files, ["outline"]);
      return TeamGraph.of({ corpus: this, files: all, run: cluster.run }, files);
    });
    return this.#graph;
  }

  async activity(files: readonly FileRef[]): Promise<Activity> {
    return activityOf(this.snapshot, (await this.history()).changes, files, this.shared.clock.now());
  }

  history(): Promise<History> {
    this.#history ??= historyOf(this.snapshot, this.shared.memory);
    return this.#history;
  }

  /** Counting changed lines needs git's objects, which the team index does not have. */
  async linesChanged(): Promise<ReadonlyMap<string, readonly LineCount[]>> {
    return new Map();
  }

  #gather(scope: readonly CorpusFile[] = this.snapshot.files): Promise<Candidates> {
    this.#gathered ??= gather(this.#context, scope).then(async (gathered) => {
      await this.#context.contents.load(gathered.files, ["postings", "outline", "vectors"]);
      return gathered;
    });
    return this.#gathered;
  }

  #fileOf({ path }: FileRef): TeamFile {
    return required(findPath(this.snapshot.files, path), path);
  }
}
