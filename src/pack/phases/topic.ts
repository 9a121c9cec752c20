import { maxOf } from "../../core/collections.js";
import type { CodeSymbol } from "../../core/outline.js";
import { KeyWords } from "../../retrieve/query/key-words.js";
import type { PhaseContext } from "./phase.js";
import { startingIn } from "./seed-links.js";

/**
 * A text with a smaller share of the query's words than this, relative to the best
 * seed, may have them by chance.
 */
const LEAST_SHARE = 0.75;

/** Decides by words alone whether a chunk has the same topic as the seeds. */
export class Topic {
  private constructor(
    private readonly words: KeyWords,
    /**
     * The query's words that occur in the seeds' names, such as `review` for `createReview` in `reviews.ts`.
     */
    private readonly subject: KeyWords,
    private readonly bestWeight: number,
  ) {}

  static async of({ ranker, packContext, seeds, seedFiles }: PhaseContext): Promise<Topic> {
    const { rarity } = await packContext.corpus.candidates({
      variants: [ranker.query.terms.all],
      names: [],
      isTextOnly: true,
    });
    const words = KeyWords.of(ranker.query, rarity);
    const packFiles = await packContext.loader.withText(seedFiles);
    const weights = seeds.map(({ ranked: { file }, chunk }) =>
      words.weigh(`${file.path} ${packFiles[seedFiles.indexOf(file)]?.lines.slice(chunk)}`),
    );
    const names = seeds.map(({ ranked: { file, outline }, chunk }) =>
      namesOf(file.path, startingIn(outline.symbols, chunk)),
    );
    return new Topic(words, words.foundIn(names.join(" ")), maxOf(weights) || 1);
  }

  /** Returns a text's share of the query's words relative to the best seed, from 0 to 1. */
  shareOf(path: string, text: string): number {
    return Math.min(1, this.words.weigh(`${path} ${text}`) / this.bestWeight);
  }

  covers(share: number, names: string): boolean {
    return share >= LEAST_SHARE || this.subject.weigh(names) > 0;
  }
}

/** Returns a chunk's names: its file, that file's folder, and the symbols that it defines. */
export function namesOf(path: string, symbols: readonly CodeSymbol[]): string {
  return [...path.split("/").slice(-2), ...symbols.map(({ name }) => name)].join(" ");
}
