import { authorKey, commitKey, ticketKeys } from "../../snapshot/history-keys.js";
import { knownTerms } from "../../text/known-terms.js";
import type { Query } from "../query/query.js";
import type { ScopedLog } from "./scoped-log.js";

/** In a link to a file, a hash says only which version is meant. */
const HASH = /(?<!blob\/|tree\/)\b[\da-f]{7,64}\b/g;
const ASKED_AUTHOR =
  /\b(?:by|did|has|author:?) @?(\p{L}{2,})|(\p{L}{2,})['’]s (?:\w+ )?(?:commit|change|work)/u;
const ABOUT_WORK = /\b(chang|commit|touch|author|wr[io]t|work|edit|modif)/;

/** The commits that a text cites, newest first: by a hash, or by the number of a ticket that they cite too. */
export function citedIn(text: string, log: ScopedLog): number[] {
  const keys = new Set([...(text.match(HASH) ?? []).map(commitKey), ...ticketKeys(text)]);
  return log.history.commitsWith(keys).filter((commit) => log.isSeen(commit));
}

/**
 * The commits of whoever a query of one line asks about, by any part of the name, as in "what did NAME change".
 * They are newest first, and `topic` has the query's other terms. Undefined if it names no author.
 */
export function byNamedAuthor(
  { title, isOneLine, terms }: Query,
  log: ScopedLog,
): { commits: number[]; topic: Map<string, number> } | undefined {
  const lower = title.toLowerCase();
  const asked = isOneLine && ABOUT_WORK.test(lower) ? ASKED_AUTHOR.exec(lower) : null;
  const [term] = knownTerms(asked?.[1] ?? asked?.[2] ?? "");
  if (term === undefined) return undefined;
  const named = log.history
    .commitsWith([authorKey(term)])
    .filter((commit) => log.isSeen(commit))
    .map((commit) => ({ commit, author: log.history.authorOf(commit) }));
  if (named.length === 0) return undefined;
  const inFull = named.filter(({ author }) => lower.includes(author.toLowerCase()));
  const chosen = inFull.length > 0 ? inFull : named;
  const nameTerms = [...new Set(chosen.map(({ author }) => author))].flatMap(knownTerms);
  return {
    commits: chosen.map(({ commit }) => commit),
    topic: new Map([...terms.title].filter(([each]) => !nameTerms.includes(each) && !ABOUT_WORK.test(each))),
  };
}
