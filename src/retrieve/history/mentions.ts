import { authorKey, commitKey, ticketKeys } from "../../snapshot/history-keys.js";
import { knownTerms } from "../../text/known-terms.js";
import type { Query } from "../query/query.js";
import type { ScopedLog } from "./scoped-log.js";

/** Matches a commit hash, except in a link to a file, where the hash only selects a version. */
const HASH = /(?<!blob\/|tree\/)\b[\da-f]{7,64}\b/g;
const ASKED_AUTHOR =
  /\b(?:by|did|has|author:?) @?(\p{L}{2,})|(\p{L}{2,})['’]s (?:\w+ )?(?:commit|change|work)/u;
const ABOUT_WORK = /\b(chang|commit|touch|author|wr[io]t|work|edit|modif)/;

/** Finds the commits that a text cites by hash or by a shared ticket number, newest first. */
export function citedIn(text: string, log: ScopedLog): number[] {
  const keys = new Set([...(text.match(HASH) ?? []).map(commitKey), ...ticketKeys(text)]);
  return log.history.commitsWith(keys).filter((commit) => log.isInScope(commit));
}

/**
 * Finds the commits of the author in a one-line query such as "what did NAME change", newest first. Any part of the
 * name matches. `topic` holds the query's other terms. Returns undefined if no author is named.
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
    .filter((commit) => log.isInScope(commit))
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
