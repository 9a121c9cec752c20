import { errorOf, framesIn, type ParsedError, type Parser } from "./reader.js";

/** A log file puts the time first, and PHP-FPM adds its own prefix. */
const PHP =
  /^(?:\[[^\]]+\] |NOTICE: PHP message: )?(?:PHP )?(?<level>(?:Fatal|Parse|Recoverable fatal) error|Warning|Notice|Deprecated): +(?<message>.*) in (?<file>\S.*?\.\w+)(?: on line |:)(?<line>\d+)$/;
const FRAME = /^#\d+ (?<file>\S.*?)\((?<line>\d+)\): /;

const php: Parser = (reader) => {
  const head = reader.take(PHP);
  if (!head) return undefined;
  const trace = reader.takeWhile(/^Stack trace:$|^#\d+ |^ {2}thrown in /);
  const severity = head.level?.endsWith("error") ? "error" : "warning";
  return [errorOf("php", { ...head, severity }, [], framesIn(trace, FRAME))];
};

const TEST = /^\d+\) (?<test>[\w\\]+(?:::.*)?)$/;
const TEST_END = /^\d+\) [\w\\]+(?:::|$)|^--$|^There (?:was|were) \d|^(?:FAILURES|ERRORS)!$/;
const TEST_FRAME = /^(?<file>\S.*?\.\w+):(?<line>\d+)$/;

/** Risky and skipped tests are listed in the same form, so parsing starts at the heading of errors or failures. */
const phpunit: Parser = (reader) => {
  if (!reader.take(/^There (?:was|were) \d+ (?:error|failure)s?:$/)) return undefined;
  reader.takeWhile(/^$/);
  const errors: ParsedError[] = [];
  for (let head = reader.take(TEST); head; head = reader.take(TEST)) {
    const outputLine = reader.at;
    const body = reader.takeUntil(TEST_END);
    const more = body.filter((line) => !TEST_FRAME.test(line));
    errors.push({ ...errorOf("phpunit", head, more, framesIn(body, TEST_FRAME)), outputLine });
  }
  return errors;
};

export const PHP_PARSERS: readonly Parser[] = [phpunit, php];
