import { termsOfText, termsOfWord } from "../../text/terms.js";
import { type Intent, intentOf } from "./intent.js";
import { letterPattern } from "./letter-pattern.js";
import { type Location, locationsIn } from "./locations.js";
import { type Name, namesIn } from "./names.js";
import { pastedLinesIn, quotesIn } from "./quotes.js";
import { FILLER_WEIGHT, isFiller, joinedWordsOf, proseOf, splitReport, wordsOf } from "./report.js";

/**
 * `all` is the text as it stands, `title` its first line, `prose` its sentences, `code` its
 * identifiers, and `joined` its neighbouring words run together.
 */
export const QUERY_VARIANTS = ["all", "title", "prose", "code", "joined"] as const;

export type QueryVariant = (typeof QUERY_VARIANTS)[number];

/** A parsed task, question or bug report. Queries have no syntax, so punctuation only separates words. */
export interface Query extends Intent {
  text: string;
  title: string;
  /** The distinctive words of the title and the sentences. */
  gist: string;
  isOneLine: boolean;
  /** Whether the query starts like a stack trace and has no sentences after it. */
  isTraceAlone: boolean;
  /** Search terms and their weights. */
  terms: Record<QueryVariant, ReadonlyMap<string, number>>;
  /** The words that may be symbol names, keyed by their folded form. */
  names: ReadonlyMap<string, Name>;
  /** Set when the query is nothing but one name, such as `Cart.add`. */
  soleName?: string;
  locations: readonly Location[];
  /** Text that the code may hold word for word. */
  quotes: readonly string[];
  /** Lines that may have been copied from the code, trimmed. */
  pasted: ReadonlySet<string>;
  /** Runs from 0 for a short question or task to 1 for a long report. */
  length: number;
}

/** These bound the cost of a pasted log. */
export const MAX_QUERY_LENGTH = 100_000;
const MAX_TERMS = 256;
const MAX_TOPIC_WORDS = 6;
const [SHORT_WORDS, LONG_WORDS] = [12, 30];
/** Matches an opening verb that asks for a change and says nothing about which code is meant. */
const ASKS_FOR_CHANGE =
  /^(update|change|modify|edit|fix|adjust|tweak|improve|redesign|refactor|rework)\s+(?=(the|an?|our|my|this|how)\s)/i;

const SOLE_NAME = letterPattern(String.raw`^["'\x60]?([\p{L}\p{N}_$.:#]+)(?:\(\))?["'\x60]?$`);

let last: { task: string; query: Query } | undefined;

/** Parses a query. Several parts of a request parse the same text, so the last result is cached. */
export function parseQuery(task: string): Query {
  if (last?.task !== task) last = { task, query: parse(task) };
  return last.query;
}

function parse(task: string): Query {
  // A log's last lines say as much as its first.
  const half = MAX_QUERY_LENGTH / 2;
  const text =
    task.length > MAX_QUERY_LENGTH ? `${task.slice(0, half)}\n${task.slice(-half)}`.toWellFormed() : task;
  const { title, body } = splitReport(text);
  const isOneLine = !body.includes("\n");
  const words = wordsOf(text);
  const prose = proseOf(body);
  const names = namesIn({ title, body, prose });
  const identifiers = [...names.values()].filter(({ isCode }) => isCode).map(({ text }) => text);
  const length = (words.length - SHORT_WORDS) / (LONG_WORDS - SHORT_WORDS);
  return {
    ...intentOf(title, isOneLine),
    text,
    title,
    gist: isOneLine ? gistOf(body.replace(ASKS_FOR_CHANGE, ""), "") : gistOf(title, prose),
    isOneLine,
    isTraceAlone:
      !prose.includes("\n") && /^\S*(Traceback|Error|Exception|panic)\b|^\s*(at |File ")/.test(title),
    terms: {
      all: weigh(words),
      title: weigh(wordsOf(title), FILLER_WEIGHT),
      prose: weigh(wordsOf(prose), FILLER_WEIGHT),
      joined: weigh(joinedWordsOf(`${title}\n${prose}`)),
      code: weigh(identifiers),
    },
    names,
    soleName: (body.includes(" ") ? null : SOLE_NAME(body).exec(body))?.[1]?.replace(/::|#/g, "."),
    locations: locationsIn(body),
    quotes: quotesIn(body),
    pasted: pastedLinesIn(body),
    length: Math.min(1, Math.max(0, length)),
  };
}

/** Joins the distinctive words. A report's title is repeated to give its words more weight. */
function gistOf(title: string, prose: string): string {
  const words = wordsOf(prose ? `${title} ${title} ${prose}` : title);
  const distinctive = words.filter((word) => !termsOfWord(word).every(isFiller));
  return (prose && distinctive.length > 0 ? distinctive : words).join(" ");
}

function weigh(words: readonly string[], fillerWeight = 1): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of words.flatMap(termsOfWord)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weighted = Array.from(counts, ([term, count]): [string, number] => [
    term,
    (1 + Math.log(count)) * (isFiller(term) ? fillerWeight : 1),
  ]);
  return new Map(weighted.sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS));
}

/** Whether the answer to a query is the code that a change would edit. A few bare words are a search for a topic. */
export function isChange({ isQuestion, asksForChange, asksFor, relation, length, title }: Query): boolean {
  if (isQuestion || asksFor || relation?.isAll) return false;
  return asksForChange || length > 0 || title.split(/\s+/).length > MAX_TOPIC_WORDS;
}

/** Returns the search term for the whole name, if the query is one compound name. */
export function wholeTermOf({ soleName = "" }: Query): string | undefined {
  const terms = /^\w+$/.test(soleName) ? termsOfText(soleName) : [];
  return terms.length > 1 ? terms.at(-1) : undefined;
}

/** Returns the query with only the term for its whole name, without the terms for the name's parts. */
export function asLookup(query: Query): Query {
  const whole = (variant: QueryVariant): [QueryVariant, Map<string, number>] => [
    variant,
    new Map([...query.terms[variant]].filter(([term]) => term === wholeTermOf(query))),
  ];
  return {
    ...query,
    terms: Object.fromEntries(QUERY_VARIANTS.map(whole)) as Record<QueryVariant, Map<string, number>>,
  };
}
