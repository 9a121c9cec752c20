import { getOrCreate } from "../../../core/collections.js";
import { type FromFolder, relativePath } from "../../../core/current-folder.js";
import { roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import type { Warning } from "../../../core/notice.js";
import { isWithin } from "../../../core/paths.js";
import { isNamedAsTest } from "../../../graph/companions.js";
import type { RankedCandidate } from "../../../rank/ranked-file.js";
import type { Ranker } from "../../../rank/ranker.js";
import type { Choice } from "../../../rank/shortlist.js";
import { KeyWords } from "../../../retrieve/query/key-words.js";
import { isChange } from "../../../retrieve/query/query.js";
import { companionsIn } from "../../../snapshot/graph-paths.js";
import { longLineWarning } from "../../../text/truncation.js";
import type { Entry, Plan } from "../plan.js";
import type { PlanContext } from "../plan-context.js";
import { type Candidate, type ExtraChunk, loadCandidates } from "./candidates.js";
import { Diversity } from "./diversity.js";
import { findNamedPackages, hasWord, type NamedPackage, packageWarnings } from "./named-packages.js";
import { reportNearMisses } from "./near-misses.js";
import { addOutlines } from "./outlines.js";
import { addPaths } from "./paths.js";
import { Seeds } from "./seeds.js";
import { SourceChoice } from "./source-choice.js";
import { addTests } from "./test-to-extend.js";
import { STANDARD_BUDGET, type Tuning, tuningFor } from "./tuning.js";
import { UsedSignatures } from "./used.js";

interface LoadedRanking {
  candidates: Candidate[];
  seeds: Seeds;
}

/** Chooses the most valuable set of source, signatures and paths for a task. */
export class Knapsack {
  readonly #tuning: Tuning;
  readonly #used: UsedSignatures;
  #tests: Promise<RankedCandidate[]> | undefined;
  /** The loaded candidates are cached, since a plan that turns out too long is redone from the same ranking. */
  readonly #loaded = new Map<readonly RankedCandidate[], Promise<LoadedRanking>>();

  private constructor(
    private readonly context: PlanContext,
    private readonly ranker: Ranker,
    private readonly extras: readonly ExtraChunk[],
    private readonly named: readonly NamedPackage[],
  ) {
    this.#tuning = tuningFor(ranker.query, context.budget);
    this.#used = new UsedSignatures(context, this.#tuning);
  }

  static async start(
    context: PlanContext,
    ranker: Ranker,
    extras: readonly ExtraChunk[] = [],
  ): Promise<Knapsack> {
    return new Knapsack(context, ranker, extras, await findNamedPackages(context, ranker.query.text));
  }

  /** How many files are worth ranking. A larger budget reaches further. */
  get reach(): number {
    const { tokensPerRankedFile, leastRankedFiles, mostRankedFiles } = this.#tuning;
    const files = Math.round(this.context.budget / tokensPerRankedFile);
    return Math.min(mostRankedFiles, Math.max(leastRankedFiles, files));
  }

  /** Ranks the files that a change is likeliest to edit or, for a question, those that match best. */
  async best(choice: Choice): Promise<RankedCandidate[]> {
    const { ranker, context } = this;
    const best = await (isChange(ranker.query) ? ranker.likelyEdited(choice) : ranker.bestCandidates(choice));
    // Generated code can answer a task, but a minified bundle is unreadable.
    return best.filter(
      ({ file, candidate }) => !(candidate.features.isMinified && context.collapser.reasonFor(file)),
    );
  }

  /** Ranks the best files, and adds a few from each package that the title names but the ranking lacks. */
  async rank(): Promise<RankedCandidate[]> {
    const ranking = await this.best({ limit: this.reach });
    const [best] = ranking;
    if (!best || ranking.length < this.reach) return ranking;
    // Probabilities are relative to one ranking, so those of the added files are derived from their scores.
    const add = (others: readonly RankedCandidate[]): void => {
      for (const each of others)
        ranking.push({ ...each, probability: best.probability * oddsAgainst(best, each) });
    };
    const isKnown = ({ path }: CorpusFile): boolean => this.context.known.hasWhole(path);
    const knownCount = ranking.filter(({ file }) => isKnown(file)).length;
    // Files that the caller has stay in the ranking, since they lead to their neighbours. If they fill much of it, more
    // files are ranked.
    if (knownCount > this.reach / 4) {
      const ranked = new Set(ranking.map(({ file }) => file.path));
      add(
        await this.best({
          limit: knownCount,
          acceptsFile: (file) => !isKnown(file) && !ranked.has(file.path),
        }),
      );
    }
    for (const { owner, word } of this.named) {
      const acceptsFile = ({ path }: { path: string }): boolean =>
        isWithin(path, owner.folder) && roleOf(path) === "source";
      if (!hasWord(this.ranker.query.title, word) || ranking.some(({ file }) => acceptsFile(file))) continue;
      add(await this.best({ limit: this.#tuning.filesPerNamedPackage, acceptsFile }));
    }
    return ranking.sort((a, b) => b.score - a.score);
  }

  /** Fills the plan up to `maxTokens` tokens, and returns the warnings. */
  async fill(plan: Plan, ranking: readonly RankedCandidate[], maxTokens: number): Promise<Warning[]> {
    const { corpus, selection, loader } = this.context;
    const tuning = this.#tuning;
    const { candidates, seeds } = await getOrCreate(this.#loaded, ranking, () => this.#load(ranking));
    const diversity = new Diversity(seeds, new Set(this.named.map(({ owner }) => owner)), tuning);
    const source = new SourceChoice(plan, { candidates, loader }, diversity, tuning);
    const state = { candidates, corpus, loader, copies: source.copies, tuning };
    const limit = Math.min(maxTokens, plan.used + this.#usefulRoom(maxTokens - plan.used));
    const room = Math.max(0, limit - plan.used);
    const upTo = (share: number): number => Math.min(limit, plan.used + room * share);

    const sourceLimit = upTo(tuning.sourceShare);
    await source.addBest(limit, KeyWords.of(this.ranker.query));
    await addTests(plan, await this.#testsToExtend(), state, limit);
    await source.fill(sourceLimit);
    await source.closeGaps(limit);
    await this.#used.add(plan, upTo(tuning.usedShare));
    await addOutlines(plan, state, upTo(tuning.outlineShare));
    await source.fill(limit);
    await source.closeGaps(limit);
    addPaths(plan, state, companionsIn(await corpus.table(), selection.scope));
    await reportNearMisses(plan, state);
    return this.warningsFor(plan);
  }

  async warningsFor(plan: Plan): Promise<Warning[]> {
    return [
      ...longLineWarnings(plan, this.context.corpus),
      ...(await packageWarnings(plan, this.named, this.context)),
    ];
  }

  /** Adds the signatures of what these files' lines use. */
  addUsedBy(plan: Plan, users: readonly Entry[], limit: number): Promise<void> {
    return this.#used.add(plan, limit, users);
  }

  /** Returns how much of the room to spend. With low confidence, a lot of weak code would look like an answer. */
  #usefulRoom(room: number): number {
    const { weakShare, weakTokens } = this.#tuning;
    const isWeak = !this.context.isDerived && this.ranker.isWeak;
    return isWeak ? Math.max(weakTokens, Math.min(room, STANDARD_BUDGET) * weakShare) : room;
  }

  async #testsToExtend(): Promise<RankedCandidate[]> {
    const { ranker, context } = this;
    if (!isChange(ranker.query) || context.isDerived) return [];
    const acceptsFile = (file: CorpusFile): boolean =>
      isNamedAsTest(file.path) && !context.selection.fixed.has(file);
    this.#tests ??= ranker.likelyEdited({ limit: 2, role: "test", acceptsFile });
    return this.#tests;
  }

  async #load(ranking: readonly RankedCandidate[]): Promise<LoadedRanking> {
    const candidates = await loadCandidates(
      { ...this.context, ranker: this.ranker },
      ranking,
      this.extras,
      this.#tuning,
    );
    return { candidates, seeds: new Seeds(candidates, this.ranker, this.#tuning) };
  }
}

function oddsAgainst(best: RankedCandidate, { score, change }: RankedCandidate): number {
  return change && best.change ? change.likelihood / best.change.likelihood : Math.exp(score - best.score);
}

function longLineWarnings(plan: Plan, place: FromFolder): Warning[] {
  return [...plan.entries].flatMap(([path, { packFile }]) =>
    packFile.shortenedLine ? longLineWarning(relativePath(place, path), packFile.shortenedLine) : [],
  );
}
