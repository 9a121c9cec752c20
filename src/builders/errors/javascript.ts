import { errorOf, frameOf, framesIn, type Parser, PLACE, pattern } from "./reader.js";
import { STACK_FRAME } from "./traces.js";

const TSC =
  /^(?:(?<file>\S.*?)[(:](?<line>\d+)[,:](?<column>\d+)(?:\):| [-–—]) )?(?<severity>error|warning) (?<code>TS\d+): (?<message>.*)/;
const TSC_RELATED = pattern`^ {2}${PLACE}(?: - |$)`;

const tsc: Parser = (reader) => {
  const head = reader.take(TSC);
  if (!head) return undefined;
  const more = reader.takeWhile(/^ {2,}\S/);
  // With --pretty, the line of code and the related locations follow.
  const rest = reader.takeWhile(/^(\s|\d+ |$)/);
  return [errorOf("tsc", head, more, framesIn(rest, TSC_RELATED))];
};

const ESLINT =
  /^\s+(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) +(?<message>.*?)(?:(?<! ) {2,}(?<code>[@\w/-]+))?$/;

const eslint: Parser = (reader) => {
  if (!ESLINT.test(reader.peek(1)) || !/^\S/.test(reader.peek())) return undefined;
  const file = reader.next();
  return reader.takeWhile(ESLINT).map((line) => errorOf("eslint", { file, ...ESLINT.exec(line)?.groups }));
};

const BIOME = /^(?<file>\S.*?)(?::(?<line>\d+):(?<column>\d+))? (?<code>[a-z][\w/]*)(?: +FIXABLE)? +━+$/;
const BIOME_MESSAGE = /^ {2}(?<mark>[×✖!⚠iℹ]) (?<message>.*)/;

const biome: Parser = (reader) => {
  const head = reader.peek().endsWith("━") ? reader.take(BIOME) : undefined;
  if (!head) return undefined;
  const body = reader.takeWhile(/^(\s|$)/);
  const { mark = "×", message } = body.map((line) => BIOME_MESSAGE.exec(line)?.groups).find(Boolean) ?? {};
  return [errorOf("biome", { ...head, message, severity: "×✖".includes(mark) ? "error" : "warning" })];
};

/** The project's name is between bars or, in coloured output, between spaces. */
const VITEST = /^ FAIL {2}(?:\|[^|]+\| | \S+ {2})?(?<file>\S.*?)(?: > (?<test>.*)| \[ .* \])$/;
const VITEST_FRAME = /^ ❯ (?:(?:async |new )?[^\s/]+ )?(?<file>\S.*?):(?<line>\d+):(?<column>\d+)$/;

const vitest: Parser = (reader) => {
  // Tests that fail in the same way share one report.
  const heads = reader.takeWhile(VITEST).map((line) => VITEST.exec(line)?.groups ?? {});
  if (heads.length === 0) return undefined;
  const body = reader.takeUntil(/^⎯|^ FAIL {2}/);
  const frames = framesIn(body, VITEST_FRAME);
  return heads.map(({ file, test }) =>
    errorOf("vitest", { test, message: body[0] }, [], frames.length > 0 ? frames : frameOf({ file })),
  );
};

const jest: Parser = (reader) => {
  const head = reader.take(/^ {2}● (?!Console$)(?<test>.+)/);
  if (!head) return undefined;
  const body = reader.takeWhile(/^( {4}|$)/);
  const end = body.findIndex((line) => /^\s+(> )?\d+ \||^\s+at /.test(line));
  const test = head.test === "Test suite failed to run" ? undefined : head.test;
  return [errorOf("jest", { test }, end < 0 ? body : body.slice(0, end), framesIn(body, STACK_FRAME))];
};

const TAP_FRAME =
  /^\s+(?:location: '|[^(]*\()?(?<file>(?:\/|file:|[A-Z]:\\)[^()]*?):(?<line>\d+):(?<column>\d+)[)']?$/;

/** What `node --test` writes to a pipe. */
const tap: Parser = (reader) => {
  const head = /^\s+---$/.test(reader.peek(1)) ? reader.take(/^\s*not ok \d+ - (?<test>.*)/) : undefined;
  if (!head) return undefined;
  const body = reader.takeUntil(/^\s+\.\.\.$|^\S/);
  if (body.some((line) => line.includes("'subtestsFailed'"))) return [];
  const start = body.findIndex((line) => /^\s+error: /.test(line));
  const rest = start < 0 ? [] : body.slice(start + 1);
  const more = rest.slice(
    0,
    Math.max(
      0,
      rest.findIndex((line) => /^\s+(code|name|stack): /.test(line)),
    ),
  );
  const message = body[start]?.replace(/^\s+error: (\|-$)?/, "");
  const [location = [], ...stack] = framesIn(body, TAP_FRAME);
  return [errorOf("node", { ...head, message }, more, stack.concat(location))];
};

export const JAVASCRIPT_PARSERS: readonly Parser[] = [tsc, eslint, biome, vitest, jest, tap];
