import type { Issue, RelatedIssue } from "../core/issue.js";
import { inverseFrequency } from "../text/bm25.js";
import { Tally } from "./findings.js";
import { parseQuery } from "./query/query.js";
import { isFiller } from "./query/report.js";

export interface IssueIndex {
  count(): number;
  get(number: number): Issue | undefined;
  /** The numbers of the issues that have a search term, in the title or anywhere. */
  withTerm(term: string, isInTitle: boolean): number[];
}

const ISSUES_RETURNED = 5;
const MAX_TERMS = 24;
/** A term in the body counts for this share of a term in the title. */
const BODY_WEIGHT = 0.6;
/** A related issue needs this share of the query's weight, and half the score of the best issue. */
const MIN_SCORE = 0.25;
const CITED = /(?:#|\/issues\/)(\d{1,9})\b/g;

/** The issues that a text cites by number, and those that share the distinctive words of its first line. */
export function relatedIssues(index: IssueIndex, text: string, except?: number): RelatedIssue[] {
  const total = index.count();
  if (total === 0) return [];
  const query = parseQuery(text);
  const scores = new Tally<number>();
  let totalWeight = 0;
  for (const term of [...query.terms.title.keys()].filter((each) => !isFiller(each)).slice(0, MAX_TERMS)) {
    const numbers = index.withTerm(term, false);
    // A word that no issue has is weighted as if one issue had it.
    const weight = inverseFrequency(Math.max(1, numbers.length), total + 1);
    totalWeight += weight;
    for (const number of numbers) scores.add(number, weight * BODY_WEIGHT);
    for (const number of index.withTerm(term, true)) scores.add(number, weight * (1 - BODY_WEIGHT));
  }
  const cited = Array.from(query.text.matchAll(CITED), ([, number]): [number, number] => [Number(number), 1]);
  const ranked = Array.from(scores, ([number, score]): [number, number] => [number, score / totalWeight])
    .filter(([number]) => number !== except)
    .sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  const minScore = Math.max(MIN_SCORE, (ranked[0]?.[1] ?? 0) / 2);
  const related = new Map<number, RelatedIssue>();
  for (const [number, score] of [...cited.slice(0, 50), ...ranked]) {
    if (score < minScore || related.size === ISSUES_RETURNED) break;
    const issue = number === except || related.has(number) ? undefined : index.get(number);
    if (!issue) continue;
    const { body: _, comments: __, ...rest } = issue;
    related.set(number, { ...rest, score });
  }
  return [...related.values()];
}
