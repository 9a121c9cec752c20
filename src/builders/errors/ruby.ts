import { errorOf, frameOf, framesIn, type ParsedError, type Parser } from "./reader.js";

const RAISED = /^(?<file>\S.*?):(?<line>\d+):in [`'].*?': (?<text>.*) \((?<kind>[A-Z][\w:]*)\)$/;
const CALLER = /^\s+from (?<file>\S.*?):(?<line>\d+)(?::in .*)?$/;
const SYNTAX = /^(?:\S+: )?(?<file>\S.*?\.(?:rb|rake|ru)):(?<line>\d+): (?<message>syntax error.*)/;
/** Ruby quotes the line, and suggests names, between a message and its trace. */
const MAX_HINT_LINES = 8;

/** What Ruby prints for an exception that nothing rescued, and for a file that it cannot parse. */
const ruby: Parser = (reader) => {
  const head = reader.take(RAISED);
  if (!head) {
    const syntax = reader.take(SYNTAX);
    return syntax && [errorOf("ruby", syntax)];
  }
  const ahead = Array.from({ length: MAX_HINT_LINES }, (_, at) => reader.peek(at));
  const next = ahead.findIndex((line) => CALLER.test(line) || RAISED.test(line));
  reader.at += Math.max(0, next);
  const unparsed = SYNTAX.exec(head.text ?? "")?.groups;
  const frames = [...frameOf(unparsed), ...frameOf(head), ...framesIn(reader.takeWhile(CALLER), CALLER)];
  return [errorOf("ruby", { message: `${head.kind}: ${unparsed?.message ?? head.text}` }, [], frames)];
};

const EXAMPLE = /^ {2}\d+\) (?<test>.*)/;
const RSPEC_FRAME = /^\s*# (?<file>\S.*?):(?<line>\d+)(?::in .*)?$/;

function rspecError(test: string | undefined, body: readonly string[]): ParsedError {
  // The report starts with the line of code, and then says what went wrong.
  const said = body.filter((line) => !/^\s*# /.test(line));
  const rest = said.slice(said.indexOf("") + 1).filter(Boolean);
  const [first = "", ...more] = (rest.length > 0 ? rest : said).map((line) => line.trim());
  const message = /^[\w:]+:$/.test(first) ? `${first} ${more.shift() ?? ""}` : first;
  return errorOf("rspec", { test, message }, more, framesIn(body, RSPEC_FRAME));
}

/** Pending examples are reported in the same form, so parsing starts at the heading of failures. */
const rspec: Parser = (reader) => {
  if (reader.take(/^An error occurred (?:while loading|in an? `)/))
    return [rspecError(undefined, reader.takeUntil(/^(An error occurred |No examples found|Finished in )/))];
  if (reader.peek() !== "Failures:" || !EXAMPLE.test(reader.peek(2))) return undefined;
  reader.at += 2;
  const errors: ParsedError[] = [];
  for (let head = reader.take(EXAMPLE); head; head = reader.take(EXAMPLE)) {
    const outputLine = reader.at;
    errors.push({ ...rspecError(head.test, reader.takeUntil(/^ {2}\d+\) |^\S/)), outputLine });
  }
  return errors;
};

const MINITEST = /^(?<test>[A-Z].*?#test_.*?)(?: \[(?<file>.+):(?<line>\d+)\])?:$/;
/** A frame in a template names no method. */
const MINITEST_FRAME = /^ {4}(?<file>\S.*?):(?<line>\d+)(?::in |$)/;
const MINITEST_END = /^\s*(?:\d+\) )?(?:Failure|Error|Skipped):$|^\d+ runs, |^(?:bin\/)?rails test /;

/** The failures' numbers are optional, because Rails leaves them out. */
const minitest: Parser = (reader) => {
  const head = /^\s*(?:\d+\) )?(?:Failure|Error):$/.test(reader.peek())
    ? MINITEST.exec(reader.peek(1))?.groups
    : undefined;
  if (!head) return undefined;
  reader.at += 2;
  const body = reader.takeUntil(MINITEST_END);
  const more = body.filter((line) => !MINITEST_FRAME.test(line));
  return [errorOf("minitest", head, more, framesIn(body, MINITEST_FRAME))];
};

export const RUBY_PARSERS: readonly Parser[] = [rspec, minitest, ruby];
