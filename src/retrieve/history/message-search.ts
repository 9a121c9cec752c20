import { getOrCreate } from "../../core/collections.js";
import { NumberList } from "../../core/numbers.js";
import type { CommitPostings } from "../../snapshot/history.js";
import { MAX_DESCRIBED_PATHS, SUBJECT_WORD } from "../../snapshot/history-keys.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import type { ScopedLog } from "./scoped-log.js";

type Terms = ReadonlyMap<string, number>;

/** The BM25 of each commit's message, or 0 if it is out of scope. Dividing by `best` gives a similarity. */
export interface CommitScores {
  scores: Float64Array;
  best: number;
}

/** Searches commit messages for one query, and scores either single commits or the files that they changed. */
export class MessageSearch {
  /** The query's variants share their terms, so each term is read and scored once. */
  readonly #terms = new Map<string, CommitPostings & { scores: Float64Array }>();
  readonly #matched = new NumberList();
  readonly #isMatched: Uint8Array;

  constructor(private readonly log: ScopedLog) {
    this.#isMatched = new Uint8Array(log.history.length);
  }

  /** The commits in scope that contain any term scored so far, newest first. */
  get matched(): Int32Array {
    return this.#matched.filled.sort();
  }

  scoreCommits(terms: Terms): CommitScores {
    const scores = new Float64Array(this.log.history.length);
    let best = 0;
    for (const [term, weight] of terms) {
      const read = this.#read(term);
      best = Math.max(best, addScores(scores, read.commits, read.scores, weight));
    }
    return { scores, best: best || 1 };
  }

  /** Returns a BM25 score for each row, treating all commit messages of the row's file as one document. */
  scoreFiles(terms: Terms): Float64Array {
    const { history, rowOfPath, fileIds } = this.log;
    const { pathLengths, totals } = history;
    const average = totals.pathLength / totals.describedPaths;
    const scores = new Float64Array(fileIds.length);
    const counts = new Int32Array(rowOfPath.length);
    const matched = new Int32Array(rowOfPath.length);
    for (const [term, weight] of terms) {
      const matching = this.#countByPath(this.#read(term), counts, matched);
      const worth = weight * inverseFrequency(matching, totals.describedPaths);
      for (let at = 0; at < matching; at++) {
        const path = matched[at] as number;
        const row = rowOfPath[path] as number;
        if (row >= 0)
          (scores[row] as number) +=
            worth * bm25((counts[path] as number) / SUBJECT_WORD, (pathLengths[path] as number) / average);
        counts[path] = 0;
      }
    }
    return scores;
  }

  /** Fills `totals` by path, lists in `matched` the paths that have the term, and returns their number. */
  #countByPath({ commits, counts }: CommitPostings, totals: Int32Array, matched: Int32Array): number {
    const { starts, values } = this.log.history.pathsByCommit;
    let matching = 0;
    for (let at = 0; at < commits.length; at++) {
      const start = starts[commits[at] as number] as number;
      const end = starts[(commits[at] as number) + 1] as number;
      if (end - start > MAX_DESCRIBED_PATHS || counts[at] === 0) continue;
      for (let place = start; place < end; place++) {
        const path = values[place] as number;
        if (totals[path] === 0) matched[matching++] = path;
        (totals[path] as number) += counts[at] as number;
      }
    }
    return matching;
  }

  #read(term: string): CommitPostings & { scores: Float64Array } {
    return getOrCreate(this.#terms, term, () => {
      const { history, shares } = this.log;
      const { commits, counts } = history.postings(term);
      const { lengths, totals } = history;
      const isMatched = this.#isMatched;
      const average = totals.length / totals.commits;
      const rarity = inverseFrequency(commits.length, totals.commits);
      const scores = new Float64Array(commits.length);
      for (let at = 0; at < commits.length; at++) {
        const commit = commits[at] as number;
        if (shares[commit] === 0) continue;
        scores[at] =
          rarity * bm25((counts[at] as number) / SUBJECT_WORD, (lengths[commit] as number) / average);
        if (isMatched[commit] === 0) this.#matched.push(commit);
        isMatched[commit] = 1;
      }
      return { commits, counts, scores };
    });
  }
}

/** Adds the weighted scores to `totals`, and returns the largest total that it changed. */
function addScores(totals: Float64Array, commits: Int32Array, scores: Float64Array, weight: number): number {
  let best = 0;
  for (let at = 0; at < commits.length; at++) {
    const total = (totals[commits[at] as number] as number) + weight * (scores[at] as number);
    totals[commits[at] as number] = total;
    if (total > best) best = total;
  }
  return best;
}
