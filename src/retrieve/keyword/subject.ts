import { maxOf, sum } from "../../core/collections.js";
import type { TermMatches, TermProfile } from "../../snapshot/corpus.js";
import type { CandidateFile } from "../candidate-file.js";
import type { Measures, Search } from "../retriever.js";
import { filesWithPathTerm } from "./paths.js";

interface Term extends TermProfile {
  /** The term's weight in the query's sentences. */
  weight: number;
  rarity: number;
  /** The term's rank, by its count in the query and then by its first position. */
  place: number;
  /** For each candidate, 1 if its path has the term. */
  inPaths: number[];
  isInSomePath: boolean;
}

const MAX_TERMS = 40;
/** For `subject-new`, a term is not new if one of this many best files has it. */
const LEADING_FILES = 3;

/**
 * Measures how much of the task's subject each candidate covers. `candidates` must be best first. The words of a
 * subject cluster in a few files and appear in the names of files and symbols. Everyday words are spread thinly, even
 * when they are rare in code.
 */
export function measureSubject(
  { query, findings }: Search,
  matches: TermMatches,
  candidates: readonly CandidateFile[],
  measures: Measures,
): void {
  const ids = candidates.map(({ id }) => id);
  const terms = [...query.terms.prose].slice(0, MAX_TERMS).map(([term, weight], place): Term => {
    const withPath = new Set(filesWithPathTerm(findings.table, term));
    return {
      ...matches.profileOf(term, ids),
      weight,
      place,
      rarity: matches.rarity.get(term) ?? 0,
      inPaths: ids.map((id) => Number(withPath.has(id))),
      isInSomePath: withPath.size > 0,
    };
  });
  const weightOf = (term: Term): number =>
    term.weight *
    Math.sqrt(term.rarity) *
    (0.15 + term.burstiness) *
    (term.isInNames ? 1.6 : 1) *
    (term.isInSomePath ? 1.5 : 1) *
    (1 + term.place) ** -0.15;
  const weights = terms.map(weightOf);
  const norm = Math.sqrt(sum(weights, (weight) => weight ** 2)) || 1;
  const measure = (name: string, valuesOf: (term: Term) => ArrayLike<number>): Float64Array => {
    const column = new Float64Array(ids.length);
    terms.forEach((term, index) => {
      const [values, weight] = [valuesOf(term), (weights[index] as number) / norm];
      for (let at = 0; at < column.length; at++) (column[at] as number) += weight * (values[at] as number);
    });
    measures.set(name, column);
    return column;
  };
  const relative = ({ densities }: Term): Float64Array => {
    const best = maxOf(densities) || 1;
    return densities.map((density) => density / best);
  };
  const columns = [
    measure("subject-held", ({ densities }) => densities.map((density) => density / (density + 0.4))),
    measure("subject-density", relative),
    measure("subject-path", ({ inPaths }) => inPaths),
  ];
  measure("subject-new", (term) => {
    const values = relative(term);
    let seen = 0;
    return values.map((value, at) => {
      const fresh = Math.max(0, value - seen);
      if (at < LEADING_FILES) seen += fresh;
      return fresh;
    });
  });
  const totals = ids.map((_, at) => sum(columns, (column) => column[at] as number));
  const best = maxOf(totals) || 1;
  measures.set(
    "subject-relative",
    totals.map((total) => total / best),
  );
}
