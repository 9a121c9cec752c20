import { getOrCreate, maxOf, sum } from "../../core/collections.js";
import { rangeOf } from "../../core/outline.js";
import { baseName, folderOf } from "../../core/paths.js";
import { overlaps } from "../../core/ranges.js";
import type { ScoredFile } from "../../rank/ranked-file.js";
import { wordsOf } from "../../retrieve/query/report.js";
import { forEachDistinctTerm, knownTerms } from "../../text/known-terms.js";
import type { CallGraph } from "./call-graph.js";
import type { CallNode } from "./call-nodes.js";
import type { FlowQuestion } from "./question.js";
import { actionOf, COMMON_TERMS, synonymsOf } from "./vocabulary.js";

/** How well one node fits a question. */
export interface Fit {
  /**
   * For each term of the question, its weight times its strength in the node. The values add up to at most 1.
   */
  terms: number[];
  /**
   * Ranges from -1, for a node with only the words of the question's start, to 1 for the words of its end.
   */
  position: number;
  /** The ranker's score for the node's chunks, from 0 to 1. */
  rank: number;
  action: number;
}

/** The strength of a word by where it occurs. A word in the node's own name has strength 1. */
const STRENGTH = { owner: 0.7, body: 0.6, folder: 0.4, synonym: 0.6 };
/** A long body has many words by chance. At this length they count for 30% less. */
const LONG_BODY = 60;
const COMMON_WEIGHT = 0.2;

/** Measures nodes against the words of a question, and of each of its ends. */
export class Relevance {
  readonly #fits = new Map<CallNode, Promise<Fit>>();

  private constructor(
    private readonly terms: readonly string[],
    /** The weight of each term. Each list adds up to 1, unless its part of the question has no terms. */
    private readonly weights: Record<"text" | "start" | "end", number[]>,
    private readonly ranked: readonly ScoredFile[],
    private readonly graph: CallGraph,
  ) {}

  static async of(
    question: FlowQuestion,
    ranked: readonly ScoredFile[],
    graph: CallGraph,
  ): Promise<Relevance> {
    const termsOf = (text: string): string[] => wordsOf(text).flatMap(knownTerms);
    const terms = [...new Set(termsOf(question.text))];
    const variants = [new Map(terms.map((term) => [term, 1]))];
    const { rarity } = await graph.sources.corpus.candidates({ variants, names: [], isTextOnly: true });
    const weigh = (part: string): number[] => {
      const own = termsOf(part);
      const weights = terms.map((term) =>
        own.includes(term) ? (rarity.get(term) ?? 0) * (COMMON_TERMS.has(term) ? COMMON_WEIGHT : 1) : 0,
      );
      const total = sum(weights, (weight) => weight);
      return weights.map((weight) => weight && weight / total);
    };
    const weights = { text: weigh(question.text), start: weigh(question.start), end: weigh(question.end) };
    return new Relevance(terms, weights, ranked, graph);
  }

  fitOf(node: CallNode): Promise<Fit> {
    return getOrCreate(this.#fits, node, async () => {
      const strengths = await this.#strengthsOf(node);
      const weighted = (weights: readonly number[]): number[] =>
        strengths.map((each, at) => each * (weights[at] as number));
      const total = (weights: readonly number[]): number => sum(weighted(weights), (each) => each);
      const { text, start, end } = this.weights;
      return {
        terms: weighted(text),
        position: total(end) - total(start),
        rank: this.#rankOf(node),
        action: actionOf(node.symbol?.name ?? ""),
      };
    });
  }

  async #strengthsOf({ place, symbol, ranges }: CallNode): Promise<number[]> {
    const found = new Map<string, number>();
    const add = (text: string, strength: number): void =>
      forEachDistinctTerm(text, (term) => found.set(term, Math.max(strength, found.get(term) ?? 0)));
    const lines = await this.graph.nodes.linesOf(place.path);
    const length = sum(ranges, ({ startLine, endLine }) => endLine - startLine + 1);
    for (const range of symbol ? this.graph.sources.symbols.allAt(place).map(rangeOf) : ranges)
      add(lines.slice(range), STRENGTH.body / Math.sqrt(1 + length / LONG_BODY));
    add(folderOf(place.path), STRENGTH.folder);
    add(`${symbol?.parent ?? ""} ${baseName(place.path)}`, STRENGTH.owner);
    add(symbol?.name ?? "", 1);
    const strengthOf = (term: string): number => found.get(term) ?? 0;
    return this.terms.map((term) =>
      Math.max(strengthOf(term), STRENGTH.synonym * maxOf(synonymsOf(term).map(strengthOf))),
    );
  }

  #rankOf({ place, ranges }: CallNode): number {
    const at = this.ranked.findIndex(({ file }) => file.path === place.path);
    const chunks = this.ranked[at]?.chunks ?? [];
    const own = chunks.filter((chunk) => ranges.some((range) => overlaps(chunk, range)));
    const [best = 0, bestOfFile = 0] = [own, chunks].map((some) =>
      maxOf(some.map(({ probability }) => probability)),
    );
    return best && Math.sqrt(best / bestOfFile / (1 + at));
  }
}
