import { RepobriefError } from "../../core/errors.js";
import { shorten } from "../../text/lines.js";
import { formatNumber } from "../../text/wording.js";

/** As it is written, and of all its alternatives together. */
const [MAX_LENGTH, MAX_EXPANDED] = [4096, 50_000];

/** An escape, a set, a run of stars, or any other character. */
const TOKEN = /\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\\\]/])*(?<!\[[!^]?)\]|\*+|./gsu;
const SET_MEMBER = /\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?/gsu;
const NAMED_SETS = new Map(
  Object.entries({
    alnum: "A-Za-z0-9",
    alpha: "A-Za-z",
    blank: " \\t",
    cntrl: "\\0-\\x1f\\x7f",
    digit: "0-9",
    graph: "!-~",
    lower: "a-z",
    print: " -~",
    punct: "!-/:-@\\[-`{-~",
    space: "\\s",
    upper: "A-Z",
    xdigit: "A-Fa-f0-9",
  }),
);

/**
 * Tells whether a glob matches a path or a folder above it. Unless anchored, it may start at any depth.
 * Glob libraries backtrack, and their cost multiplies with each star. This takes the glob's length times the path's.
 */
export function compileGlob(glob: string, isAnchored: boolean): (path: string) => boolean {
  const alternatives = glob.length > MAX_LENGTH ? undefined : expandBraces(glob.match(TOKEN) ?? []);
  if (!alternatives) {
    const limit = `${formatNumber(MAX_LENGTH)} characters, or ${formatNumber(MAX_EXPANDED)} with its braces written out`;
    const message = `The pattern ${JSON.stringify(shorten(glob, 60))} is over ${limit}.`;
    throw new RepobriefError("invalid_request", message, "Shorten it, or give it as several patterns.");
  }
  const patterns = alternatives.map((tokens) => toRegExp(isAnchored ? tokens : ["**", "/", ...tokens]));
  return (path) => patterns.some((pattern) => pattern.test(path));
}

/** Each way to choose from the braces, or undefined if those are too long. Braces without a comma are text. */
function expandBraces(tokens: string[]): string[][] | undefined {
  const [pending, done] = [[tokens], [] as string[][]];
  let length = tokens.length;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const marks = firstChoice(next);
    if (!marks) {
      done.push(next);
      continue;
    }
    length -= next.length + 1;
    const [before, after] = [next.slice(0, marks[0]), next.slice((marks.at(-1) as number) + 1)];
    for (let at = 1; at < marks.length; at++) {
      const choice = [...before, ...next.slice((marks[at - 1] as number) + 1, marks[at]), ...after];
      length += choice.length + 1;
      if (length > MAX_EXPANDED) return undefined;
      pending.push(choice);
    }
  }
  return done;
}

/** The indexes of the leftmost braces that hold a choice, with those of their own commas between them. */
function firstChoice(tokens: readonly string[]): number[] | undefined {
  const open: number[][] = [];
  let first: number[] | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token === "{") open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    else if (token === "}") {
      const marks = open.pop() ?? [];
      if (marks.length > 1 && (marks[0] as number) < (first?.[0] ?? Infinity)) first = [...marks, index];
    }
  }
  return first;
}

function toRegExp(tokens: readonly string[]): RegExp {
  let groups = 0;
  // What follows a star is best matched as early as it can be, and a lookahead is never tried again.
  const earliest = (skip: string, source: string): string =>
    `(?=(?<g${++groups}>${skip}*?${source}))\\k<g${groups}>`;
  const nameSource = (name: readonly string[]): string => {
    const [first, ...rest] = splitAt(name, (token) => token.startsWith("*")).map((run) =>
      run.map(tokenSource).join(""),
    );
    const last = rest.pop();
    const middle = rest.map((run) => earliest("[^/]", run)).join("");
    return `(?!$)${first}${middle}${last === undefined ? "" : `[^/]*${last}`}(?:/|$)`;
  };

  const isGlobstar = (name: readonly string[]): boolean => name.length === 1 && name[0] === "**";
  const names = splitAt(tokens, (token) => token === "/" || token === "\\/");
  // `a/**` asks for something inside `a`.
  if (isGlobstar(names.at(-1) ?? [])) names.splice(-1, 1, ["*"]);
  const [first, ...rest] = splitAt(names, isGlobstar).map((run) => run.map(nameSource).join(""));
  return new RegExp(`^${first}${rest.map((run) => earliest("(?:[^/]*/)", run)).join("")}`, "u");
}

function splitAt<T>(items: readonly T[], isDivider: (item: T) => boolean): T[][] {
  const runs: T[][] = [[]];
  for (const item of items) {
    if (isDivider(item)) runs.push([]);
    else runs.at(-1)?.push(item);
  }
  return runs;
}

function tokenSource(token: string): string {
  if (token === "?") return "[^/]";
  if (token === "[" || !token.startsWith("[")) return literal(token.replace(/^\\(?=.)/s, ""));
  const isNegated = /^\[[!^]/.test(token);
  const members = Array.from(
    token.slice(isNegated ? 2 : 1, -1).matchAll(SET_MEMBER),
    ([, name, from = "", to = from]) => {
      if (name) return NAMED_SETS.get(name) ?? "";
      return codePointOf(from) <= codePointOf(to) ? `${literal(from)}-${literal(to)}` : "";
    },
  );
  return `(?!/)[${isNegated ? "^" : ""}${members.join("")}]`;
}

function literal(character: string): string {
  return `\\u{${codePointOf(character).toString(16)}}`;
}

function codePointOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}
