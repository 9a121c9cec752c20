import { getOrCreate } from "../../../core/collections.js";
import { roleOf } from "../../../core/file-role.js";
import { isWithin } from "../../../core/paths.js";
import type { RankedCandidate } from "../../../rank/ranked-file.js";
import type { Ranker } from "../../../rank/ranker.js";
import { companionsIn } from "../../../snapshot/graph-paths.js";
import type { Brief } from "../brief.js";
import type { Plan } from "../plan.js";
import { Leads } from "./leads.js";
import { findNamedPackages, hasWord, type NamedPackage, packageWarnings } from "./named-packages.js";
import { reportNearMisses } from "./near-misses.js";
import { addOutlines } from "./outlines.js";
import { addPaths } from "./paths.js";
import { type Extra, loadProspects, type Prospect } from "./prospects.js";
import { SourceChoice } from "./source-choice.js";
import { type Tuning, tuningFor } from "./tuning.js";
import { UsedSignatures } from "./used.js";
import { Variety } from "./variety.js";

interface Stock {
  prospects: Prospect[];
  leads: Leads;
}

/** Chooses the most valuable set of source, signatures and paths for a task. */
export class Knapsack {
  readonly #tuning: Tuning;
  readonly #used: UsedSignatures;
  /** A plan that comes out too long is made again from the same ranking. */
  readonly #stocks = new Map<readonly RankedCandidate[], Promise<Stock>>();

  private constructor(
    private readonly brief: Brief,
    private readonly ranker: Ranker,
    private readonly extras: readonly Extra[],
    private readonly named: readonly NamedPackage[],
  ) {
    this.#tuning = tuningFor(ranker.query.length, brief.budget);
    this.#used = new UsedSignatures(brief, this.#tuning);
  }

  static async start(brief: Brief, ranker: Ranker, extras: readonly Extra[] = []): Promise<Knapsack> {
    return new Knapsack(brief, ranker, extras, await findNamedPackages(brief, ranker.query.text));
  }

  /** How many files are worth ranking. A larger budget reaches further. */
  get reach(): number {
    const { tokensARankedFile, leastRankedFiles, mostRankedFiles } = this.#tuning;
    const files = Math.round(this.brief.budget / tokensARankedFile);
    return Math.min(mostRankedFiles, Math.max(leastRankedFiles, files));
  }

  /** The best files, and then a few of each package that the title names and that others crowded out. */
  async rank(): Promise<RankedCandidate[]> {
    const ranking = await this.ranker.bestCandidates({ limit: this.reach });
    const [best] = ranking;
    if (!best || ranking.length < this.reach) return ranking;
    for (const { owner, word } of this.named) {
      const acceptsFile = ({ path }: { path: string }): boolean =>
        isWithin(path, owner.folder) && roleOf(path) === "source";
      if (!hasWord(this.ranker.query.title, word) || ranking.some(({ file }) => acceptsFile(file))) continue;
      const inside = await this.ranker.bestCandidates({
        limit: this.#tuning.filesANamedPackage,
        acceptsFile,
      });
      // Chances compare only the files of one answer, but scores hold across answers.
      for (const each of inside)
        ranking.push({ ...each, chance: best.chance * Math.exp(each.score - best.score) });
    }
    return ranking.sort((a, b) => b.score - a.score);
  }

  /** Adds to the plan up to `limit`, and gives the warnings. */
  async fill(plan: Plan, ranking: readonly RankedCandidate[], limit: number): Promise<string[]> {
    const { corpus, selection, sheets, packages } = this.brief;
    const tuning = this.#tuning;
    const { prospects, leads } = await getOrCreate(this.#stocks, ranking, () => this.#load(ranking));
    const variety = new Variety(leads, new Set(this.named.map(({ owner }) => owner)), tuning);
    const source = new SourceChoice(plan, { prospects, sheets }, variety, tuning);
    const leftovers = { prospects, sheets, copies: source.copies, tuning };
    const room = Math.max(0, limit - plan.used);
    const upTo = (share: number): number => Math.min(limit, plan.used + room * share);

    const sourceLimit = upTo(tuning.sourceShare);
    await source.addBest(limit);
    await source.fill(sourceLimit);
    await source.closeGaps(limit);
    await this.#used.add(plan, upTo(tuning.usedShare));
    await addOutlines(plan, leftovers, upTo(tuning.outlineShare));
    await source.fill(limit);
    await source.closeGaps(limit);
    addPaths(plan, leftovers, companionsIn(await corpus.table(), selection.scope));
    await reportNearMisses(plan, leftovers);
    return packageWarnings(plan, this.named, packages);
  }

  async #load(ranking: readonly RankedCandidate[]): Promise<Stock> {
    const prospects = await loadProspects(
      { ...this.brief, ranker: this.ranker },
      ranking,
      this.extras,
      this.#tuning,
    );
    return { prospects, leads: await Leads.among(prospects, this.ranker.query, this.#tuning) };
  }
}
