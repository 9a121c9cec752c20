import type { Search, WordCoverage } from "../retrieve/retriever.js";
import { NETWORKS } from "./fitted-networks.js";
import { type Evidence, predict } from "./network.js";

/** How far an answer can be trusted. */
export interface Assessment {
  confidence: "high" | "medium" | "low";
  /** The task's distinctive words that occur in no file and no path. */
  unmatched: string[];
}

export interface Verdict {
  assessment: Assessment;
  /** Set for the worst of the answers of low confidence. */
  isWeak: boolean;
}

/** One of the best files. */
interface Leader {
  id: number;
  score: number;
}

/** The least probability, for each level, that a right file is among the first ten. */
const LEVELS = { high: 0.85, medium: 0.5 };
/** A needless warning costs its reader little, but a pack that is cut short loses code. So that takes more doubt. */
const WEAK = 0.2;
/** Above this, a score comes from a path or a name that was given outright, and says no more. */
const MAX_SCORE = 25;
const LEADERS = 5;

/** What tells a good answer from a bad one. `leaders` are best first. */
export function confidenceEvidence(
  { query, findings }: Search,
  leaders: readonly Leader[],
  coverage: WordCoverage | undefined,
  excessNearness: number,
): Evidence {
  const first = leaders.slice(0, LEADERS);
  const scoreAt = (place: number): number => Math.min(MAX_SCORE, (first[place] ?? first.at(-1))?.score ?? 0);
  const mostOf = (signal: "best-chunk-all" | "file-all" | "path" | "symbol-names"): number =>
    Math.max(0, ...first.map(({ id }) => findings.columns.get(signal)?.at(id) ?? 0));
  const { unmatched = [], unmatchedNames = 0, unmatchedShare = 0, worth = 0 } = coverage ?? {};
  const shareOf = (score: number): number => (worth > 0 ? Math.min(1, score / worth) : 0);
  const values = {
    "best-score": scoreAt(0),
    "second-score": scoreAt(1),
    "fifth-score": scoreAt(LEADERS - 1),
    "chunk-share": shareOf(mostOf("best-chunk-all")),
    "file-share": shareOf(mostOf("file-all")),
    "path-share": shareOf(mostOf("path")),
    "names-share": shareOf(mostOf("symbol-names")),
    "unmatched-words": Math.log1p(unmatched.length),
    "unmatched-names": Math.log1p(unmatchedNames),
    "unmatched-share": unmatchedShare,
    nearness: excessNearness,
    "query-terms": Math.log1p(query.terms.all.size),
    "scope-size": Math.log1p(findings.scope.length),
  };
  return { offsets: [0], measures: new Map(Object.entries(values).map(([name, value]) => [name, [value]])) };
}

/** There is no evidence when nothing was found. */
export function assess(evidence: Evidence | undefined, coverage: WordCoverage | undefined): Verdict {
  const [probability = 0] = evidence ? predict(NETWORKS.confidence, evidence) : [];
  const confidence = probability >= LEVELS.high ? "high" : probability >= LEVELS.medium ? "medium" : "low";
  return { assessment: { confidence, unmatched: coverage?.unmatched ?? [] }, isWeak: probability < WEAK };
}

/** A secret in a task is in no file either. `redacted` is the task as it may be shown. */
export function withoutSecrets({ confidence, unmatched }: Assessment, redacted: string): Assessment {
  return { confidence, unmatched: unmatched.filter((word) => redacted.includes(word)) };
}

/** One line for the confidence, and one for the unmatched words if there are any. */
export function describeAssessment({ confidence, unmatched }: Assessment): string[] {
  const advice =
    confidence === "low" ? " (little here matches; try the code's own words, or name a file)" : "";
  return [
    `confidence: ${confidence}${advice}`,
    ...(unmatched.length > 0 ? [`in no file: ${unmatched.join(", ")}`] : []),
  ];
}
