import type { Cluster } from "./cluster.js";
import { searchAll } from "./documents.js";
import type { Layout } from "./layout.js";
import {
  byDefinitions,
  byMeaning,
  byQuote,
  byWords,
  filtersOf,
  IS_SOURCE,
  meaningForKnn,
  type Question,
} from "./question.js";

/** The most repositories that one answer draws on, besides the workspace's own and those whose files are named. */
export const MAX_REPOS = 12;
const MAX_QUOTES = 3;
/** Many of the nearest files share a repository, so the vector search looks at this many. */
const NEAREST = 50;

/** Chooses the repositories with the best files for the question, from `among` or by default from all. */
export async function chooseRepos(
  cluster: Cluster,
  layout: Layout,
  question: Question,
  among: readonly string[] | undefined,
): Promise<string[]> {
  const [{ query }, filter] = [
    question,
    [...filtersOf(question), ...(among ? [{ terms: { repo: among } }] : [])],
  ];
  const meaning = await meaningForKnn(layout, question);
  const searches = [
    ...query.quotes.slice(0, MAX_QUOTES).map((quote) => ({ query: byQuote(quote, filter), size: 4 })),
    { query: byWords(query, [...filter, IS_SOURCE]), size: MAX_REPOS },
    { query: byDefinitions(query, filter), size: 4 },
    { query: byWords(query, filter), size: MAX_REPOS },
    ...(meaning ? [{ query: byMeaning(meaning, NEAREST, filter), size: 4 }] : []),
  ];
  const found = await searchAll(
    cluster,
    undefined,
    searches.map((search) => ({ ...search, collapse: { field: "repo" } })),
  );
  return [...new Set(interleave(found.map(({ hits }) => hits.map(({ repo }) => repo))))].slice(0, MAX_REPOS);
}

/** Takes the first item of each list, then the second of each, and so on. */
export function interleave<T>(lists: readonly (readonly T[])[]): T[] {
  return lists
    .flatMap((list) => list.map((item, rank) => ({ item, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
