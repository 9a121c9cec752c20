import { maxOf } from "../../core/collections.js";
import { SOURCE } from "../../core/file-role.js";
import type { TermMatches, TermMeasure } from "../../snapshot/corpus.js";
import type { DocumentFeatures } from "../../snapshot/features.js";
import { type CandidateFile, raise } from "../candidate-file.js";
import { QUERY_VARIANTS, type QueryVariant } from "../query/query.js";
import { eachFile, type Measurers, type Search } from "../retriever.js";
import type { FileSignal } from "../signals.js";

const MEASURES: readonly (readonly [FileSignal, QueryVariant, TermMeasure])[] = [
  ["file-all", "all", "text"],
  ["file-prose", "prose", "text"],
  ["file-joined", "joined", "text"],
  ["best-chunk-all", "all", "bestChunk"],
  ["best-chunk-code", "code", "bestChunk"],
  ["symbol-names", "all", "names"],
  ["density", "title", "density"],
  ["monopoly", "code", "share"],
];
const LOGIC_SIGNALS = [
  ["best-logic-title", "title"],
  ["best-logic-prose", "prose"],
  ["best-logic-code", "code"],
] as const;
const CHUNK_WORD_SIGNALS = [
  ["chunk-all", "all"],
  ["chunk-prose", "prose"],
  ["chunk-code", "code"],
  ["chunk-joined", "joined"],
] as const;
/** What a match keeps of its score in code that has no branches. */
const FLAT_SHARE = 0.6;

/** How well each file, and each chunk of the best files, matches the query's words. */
export function matchWords({ findings, query }: Search, matches: TermMatches): Measurers {
  const [{ matched }, { inScope }, { roles }] = [matches, findings, findings.table];
  const hasTerms = (variant: QueryVariant): boolean => query.terms[variant].size > 0;
  for (let at = 0; at < matched.length; at++) findings.nominateAt(matched[at] as number);
  for (const [signal, variant, measure] of MEASURES) {
    if (!hasTerms(variant)) continue;
    const scores = matches.scores(QUERY_VARIANTS.indexOf(variant), measure);
    findings.setColumn(signal, measure === "share" ? dampened(scores) : scores, matched);
  }

  const logic = LOGIC_SIGNALS.filter(([, variant]) => hasTerms(variant)).map(([signal, name]) => {
    const variant = QUERY_VARIANTS.indexOf(name);
    const scores = matches.scores(variant, "bestChunk");
    let best = 0;
    for (let at = 0; at < scores.length; at++) {
      const id = matched[at] as number;
      if ((scores[at] as number) > best && roles[id] === SOURCE && inScope[id]) best = scores[at] as number;
    }
    return { signal, variant, best: best || 1 };
  });
  return {
    measureFiles: eachFile(({ id, features }) => {
      for (const { signal, variant, best } of logic)
        findings.measureAt(
          signal,
          id,
          Math.min(1, bestLogic(features, matches.chunksOf(id, variant)) / best),
        );
    }),
    measureChunks: eachFile((candidate) => {
      for (const [signal, variant] of CHUNK_WORD_SIGNALS)
        if (hasTerms(variant))
          candidate.column(signal).set(matches.chunksOf(candidate.id, QUERY_VARIANTS.indexOf(variant)));
      measureSurroundings(candidate);
    }),
  };
}

function dampened(scores: Float64Array): Float64Array {
  const values = new Float64Array(scores.length);
  for (let at = 0; at < scores.length; at++) if (scores[at]) values[at] = Math.log1p(scores[at] as number);
  return values;
}

/** Measures how much a chunk branches, by the complexity of its most complex function. */
export function branchingOf(features: DocumentFeatures, chunk: number): number {
  return Math.log(features.columns.chunkComplexities[chunk] || 1) / 3;
}

/** Returns the best chunk score after discounting comments and code without branches, where faults are rarer. */
function bestLogic(features: DocumentFeatures, scores: ArrayLike<number>): number {
  let best = 0;
  for (let at = 0; at < scores.length; at++) {
    if ((scores[at] as number) <= best) continue;
    const branching = FLAT_SHARE + (1 - FLAT_SHARE) * Math.min(1, branchingOf(features, at) * 2);
    best = Math.max(best, (scores[at] as number) * ((1 - features.commentShareOf(at)) * branching));
  }
  return best;
}

/** A chunk gains from matches in the chunks beside it, and in the rest of its function. */
function measureSurroundings(candidate: CandidateFile): void {
  const words = candidate.column("chunk-all");
  const best = maxOf(words);
  if (best === 0) return;
  const [near, inFunction] = [candidate.column("chunk-near"), candidate.column("chunk-function-words")];
  for (let at = 0; at < words.length; at++) {
    const before = at > 0 ? (words[at - 1] as number) : 0;
    near[at] = (before + (at + 1 < words.length ? (words[at + 1] as number) : 0)) / 2 / best;
  }
  for (const { from, to } of candidate.functions) {
    let most = 0;
    for (let at = from; at < to; at++) most = Math.max(most, words[at] as number);
    raise(inFunction, from, to, most / best);
  }
}
