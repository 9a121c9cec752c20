import { knownTerms } from "../../text/known-terms.js";
import type { Query } from "../query/query.js";
import type { Entry } from "./log.js";

/** In a link to a file, a hash says only which version is meant. */
const HASH = /(?<!blob\/|tree\/)\b([\da-f]{7})[\da-f]{0,57}\b/g;
const TICKET = /(?:#|\/(?:issues|pull|ticket)\/|\bgh-)(\d{2,7})\b/g;
const ASKED_AUTHOR =
  /\b(?:by|did|has|author:?) @?(\p{L}{2,})|(\p{L}{2,})['’]s (?:\w+ )?(?:commit|change|work)/u;
const ABOUT_WORK = /\b(chang|commit|touch|author|wr[io]t|work|edit|modif)/;

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, capture = ""]) => capture);
}

/** The commits that a text cites: by a hash, or by the number of a ticket that they cite too. */
export function citedIn(text: string, log: readonly Entry[]): Entry[] {
  const [hashes, tickets] = [new Set(captures(text, HASH)), new Set(captures(text, TICKET))];
  return log.filter(
    ({ change: { id, subject, body } }) =>
      hashes.has(id.slice(0, 7)) ||
      (tickets.size > 0 && captures(`${subject} ${body}`, TICKET).some((ticket) => tickets.has(ticket))),
  );
}

/**
 * The commits of whoever a query of one line asks about, by any part of the name, as in "what did NAME change".
 * `topic` has the query's other terms.
 */
export function byNamedAuthor(
  { title, isOneLine, terms }: Query,
  log: readonly Entry[],
): { entries: Entry[]; topic: Map<string, number> } {
  const lower = title.toLowerCase();
  const asked = isOneLine && ABOUT_WORK.test(lower) ? ASKED_AUTHOR.exec(lower) : null;
  const [term] = knownTerms(asked?.[1] ?? asked?.[2] ?? "");
  const everyone = term === undefined ? [] : [...new Set(log.map(({ change }) => change.author))];
  const named = everyone.filter((author) => knownTerms(author).includes(term ?? ""));
  const inFull = named.filter((author) => lower.includes(author.toLowerCase()));
  const authors = inFull.length > 0 ? inFull : named;
  const nameTerms = authors.flatMap(knownTerms);
  return {
    entries: log.filter(({ change }) => authors.includes(change.author)),
    topic: new Map([...terms.title].filter(([each]) => !nameTerms.includes(each) && !ABOUT_WORK.test(each))),
  };
}
