import type { Change } from "../../core/activity.js";
import { getOrCreate, sum } from "../../core/collections.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import { knownTerms } from "../../text/known-terms.js";
import { Tally } from "../findings.js";

type Terms = ReadonlyMap<string, number>;

/** A word of a commit's body counts for this much of one in its subject. */
const BODY_WEIGHT = 0.3;
/** The subject of a commit that changes more files says little of each. */
const MAX_PATHS = 20;

const indexes = new WeakMap<readonly Change[], CommitIndex>();

/** Commit messages, searchable one by one, and gathered by the file that they changed. */
export class CommitIndex {
  /** For each term, how often each commit has it. */
  readonly #postings = new Map<string, Map<number, number>>();
  readonly #lengths: number[];
  readonly #fileLengths = new Tally();

  /** Made once for as long as the corpus keeps that history. */
  static of(changes: readonly Change[]): CommitIndex {
    const index = indexes.get(changes) ?? new CommitIndex(changes);
    indexes.set(changes, index);
    return index;
  }

  private constructor(private readonly changes: readonly Change[]) {
    this.#lengths = changes.map(({ subject, body }, at) => {
      let length = 0;
      const add = (text: string, weight: number): void => {
        for (const term of knownTerms(text)) {
          const counts = getOrCreate(this.#postings, term, () => new Map<number, number>());
          counts.set(at, (counts.get(at) ?? 0) + weight);
          length += weight;
        }
      };
      add(subject, 1);
      add(body, BODY_WEIGHT);
      for (const path of this.#pathsOf(at)) this.#fileLengths.add(path, length);
      return length;
    });
  }

  /** BM25 of each commit's message. */
  scoreCommits(terms: Terms): number[] {
    const scores = this.#lengths.map(() => 0);
    const average = sum(this.#lengths, (length) => length) / scores.length;
    for (const [term, weight] of terms) {
      const counts = this.#postings.get(term) ?? new Map<number, number>();
      const worth = weight * inverseFrequency(counts.size, scores.length);
      for (const [at, count] of counts)
        (scores[at] as number) += worth * bm25(count, (this.#lengths[at] as number) / average);
    }
    return scores;
  }

  /** BM25 of all the messages of each file's commits, as one document. */
  scoreFiles(terms: Terms): Tally {
    const scores = new Tally();
    const files = this.#fileLengths;
    const average = sum(files.values(), (length) => length) / files.size;
    for (const [term, weight] of terms) {
      const counts = new Tally();
      for (const [at, count] of this.#postings.get(term) ?? [])
        for (const path of this.#pathsOf(at)) counts.add(path, count);
      const worth = weight * inverseFrequency(counts.size, files.size);
      for (const [path, count] of counts)
        scores.add(path, worth * bm25(count, (files.get(path) ?? 0) / average));
    }
    return scores;
  }

  #pathsOf(at: number): readonly string[] {
    const paths = this.changes[at]?.paths ?? [];
    return paths.length > MAX_PATHS ? [] : paths;
  }
}
