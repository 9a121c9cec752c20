import { ARROW, errorOf, framesIn, type Parser, PLACE, pattern } from "./reader.js";

const RUSTC = /^(?<severity>error|warning)(?:\[(?<code>[\w-]+)\])?: (?<message>.*)/;

const rustc: Parser = (reader) => {
  // A message without a place is a summary, such as "could not compile".
  const head = ARROW.test(reader.peek(1)) ? reader.take(RUSTC) : undefined;
  if (!head) return undefined;
  const body = reader.takeUntil(/^(error|warning)\b|^$/);
  const label = body
    .map((line) => /^\s*\|[ |_-]*\^+[ -]*? (?!help:)([^\s^-].*)/.exec(line)?.[1])
    .find(Boolean);
  const frames = framesIn(body, ARROW);
  return [
    errorOf(/\.pyi?$/.test(frames[0]?.file ?? "") ? "ruff" : "cargo", head, label ? [label] : [], frames),
  ];
};

const RUST_PANIC =
  /^thread '(?:main|(?<test>[^']*))'(?: \(\d+\))? panicked at (?:'(?<message>.*)', )?(?<file>\S.*?):(?<line>\d+):(?<column>\d+):?$/;
const RUST_FRAME = pattern`^\s+at ${PLACE}$`;

const rustPanic: Parser = (reader) => {
  const head = reader.take(RUST_PANIC);
  if (!head) return undefined;
  const more = head.message ? [] : reader.takeUntil(/^(stack backtrace:|note: |$)/);
  return [errorOf("cargo", head, more, framesIn(reader.takeWhile(/^stack backtrace:|^\s+\S/), RUST_FRAME))];
};

const JAVAC = /^(?<file>\S.*?\.java):(?<line>\d+): (?<severity>error|warning): (?<message>.*)/;
const MAVEN =
  /^\[(?<severity>ERROR|WARNING)\] (?<file>\S.*?\.java):\[(?<line>\d+),(?<column>\d+)\] (?<message>.*)/;

const javac: Parser = (reader) => {
  const head = reader.take(JAVAC) ?? reader.take(MAVEN);
  if (!head) return undefined;
  // javac quotes the line of code, with a caret under the column.
  const column = /^\s*\^$/.test(reader.peek(1)) ? `${reader.peek(1).length}` : undefined;
  if (column) reader.at += 2;
  return [errorOf("javac", { column, ...head }, reader.takeWhile(/^ {2,}\S/))];
};

const GCC = pattern`^${PLACE}: (?:fatal )?(?<severity>error|warning): (?<message>.*?)(?: \[(?<code>-[Wf][^\] ]+)\])?$`;
const GCC_NOTE = pattern`^${PLACE}: note: `;
const GCC_MORE = /^\s|^In file included from |^\S.*?:\d+:\d+: note: /;
const LINKER =
  /^(?:\S*ld: )?(?<file>\S.*?):(?:(?<line>\d+)|\(\S+\))(?::\(\S+\))?: (?<message>(?:undefined reference to|multiple definition of) .*)/;

/** Clang and many other tools use gcc's format too. */
const gcc: Parser = (reader) => {
  const head = reader.take(GCC) ?? reader.take(LINKER);
  return head && [errorOf("gcc", head, [], framesIn(reader.takeWhile(GCC_MORE), GCC_NOTE))];
};

const LLD = /^(?:ld\.lld|ld64\.lld|lld-link|wasm-ld): (?<severity>error): (?<message>.*)/;
const LLD_PLACE = /^>>> (?:referenced by|defined at) (?:.* \()?(?<file>\S.*?):(?<line>\d+)\)?$/;

const lld: Parser = (reader) => {
  const head = reader.take(LLD);
  return head && [errorOf("lld", head, [], framesIn(reader.takeWhile(/^>>> /), LLD_PLACE))];
};

export const COMPILER_PARSERS: readonly Parser[] = [rustc, rustPanic, javac, lld, gcc];
