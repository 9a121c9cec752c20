import { errorOf, frameOf, framesIn, type Parser, PLACE, pattern } from "./reader.js";

/** On Windows, esbuild writes a letter in place of the symbol. */
const ESBUILD = /^[✘X▲] \[(?<severity>ERROR|WARNING)\] (?<message>.*?)(?: \[(?<code>[a-z][\w: -]*)\])?$/;
const ESBUILD_PLACE = pattern`^ {4}${PLACE}:$`;
/** The one-line form that esbuild's API gives, which Vite and tsx pass on. */
const ESBUILD_LINE = pattern`^\s*${PLACE}: ERROR: (?<message>.*)`;

const esbuild: Parser = (reader) => {
  const head = reader.take(ESBUILD_LINE);
  if (head) return [errorOf("esbuild", head)];
  const full = reader.take(ESBUILD);
  return full && [errorOf("esbuild", full, [], framesIn(reader.takeWhile(/^(\s|$)/), ESBUILD_PLACE))];
};

/** The top of the box in which Rolldown, Oxc and SWC quote code. */
const BOX = pattern`^\s*(?:,-|╭─)\[ ?${PLACE} ?\]`;
const ROLLDOWN = /\[(?<code>[A-Z_]+|builtin:[\w-]+)\] (?:(?<severity>Error|Warning): )?(?<message>.*)/;

/** Vite has used Rolldown since version 8. */
const rolldown: Parser = (reader) => {
  const head = BOX.test(reader.peek(1)) ? reader.take(ROLLDOWN) : undefined;
  return head && [errorOf("vite", head, [], framesIn(reader.takeWhile(/^\s*(\d+ )?[╭│├─]/), BOX))];
};

const VITE_START =
  /^error during build:$|\[vite\] (?:\(\w+\) )?(?:Internal server|Pre-transform) error: (?<said>.*)/;
const VITE_FILE = /^\s*[Ff]ile: (?<file>\S.*?)(?::(?<line>\d+):(?<column>\d+))?$/;
const IMPORTER = / from "(?<file>[^"]+)"/;
/** These summaries precede another tool's errors, which have their own parsers. */
const VITE_SUMMARY = /(?:Build|Transform) failed with \d+ errors?:$/;
const MAX_LINES_TO_FILE = 30;

/** Vite's own errors and Rollup's, in a build or from the development server. */
const vite: Parser = (reader) => {
  const head = reader.take(VITE_START);
  if (!head) return undefined;
  const said = (head.said ?? reader.peek()).trim();
  if (VITE_SUMMARY.test(said)) return [];
  if (head.said === undefined) reader.next();
  const ahead = Array.from({ length: MAX_LINES_TO_FILE }, (_, at) => reader.peek(at));
  const last = ahead.find((line) => VITE_FILE.test(line) || VITE_START.test(line)) ?? "";
  const place = (VITE_FILE.exec(last) ?? IMPORTER.exec(said))?.groups;
  return [errorOf("vite", { message: said.replace(/^\S+ \(\d+:\d+\): /, "") }, [], frameOf(place))];
};

const NEXT_FILE = /^(?: ⨯ )?(?<file>\.\.?\/.+?\.\w+)(?::(?<line>\d+):(?<column>\d+))?$/;
const NEXT_MESSAGE =
  /^(?:Error: *(?:[x×] )?|(?=Type error|Syntax error|Module not found|Module parse failed|Attempted import|Parsing |Ecmascript file|Export \S+ doesn't))(?<message>.*)/;
const NEXT_LINT =
  /^(?<line>\d+):(?<column>\d+) +(?<severity>Error|Warning): (?<message>.*?)(?:(?<! ) {2,}(?<code>[@\w/-]+))?$/;

/** Parses `next build`, with webpack or Turbopack, which prints a file's name with the errors below it. */
const next: Parser = (reader) => {
  const place =
    NEXT_MESSAGE.test(reader.peek(1)) || NEXT_LINT.test(reader.peek(1)) ? reader.take(NEXT_FILE) : undefined;
  if (!place) return undefined;
  const head = reader.take(NEXT_MESSAGE);
  if (!head)
    return reader
      .takeWhile(NEXT_LINT)
      .map((line) => errorOf("eslint", { ...place, ...NEXT_LINT.exec(line)?.groups }));
  const more = reader.takeWhile(/^ {2,}[^\s\d,|╭]/).map((line) => line.replace(/^\s*[x×] /, ""));
  const { line, column } = BOX.exec(reader.peek())?.groups ?? place;
  return [errorOf("next", { ...place, ...head, line, column }, more)];
};

export const BUNDLER_PARSERS: readonly Parser[] = [next, esbuild, rolldown, vite];
