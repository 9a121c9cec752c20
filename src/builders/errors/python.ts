import { ARROW, errorOf, frameOf, framesIn, type ParsedError, type Parser, pattern } from "./reader.js";
import { PYTHON_FRAME } from "./traces.js";

/** A line of spaced underscores inside a report is not a heading. */
const PYTEST_HEADING = /^_+ (?!_ )(?<test>\S.*?) _+$/;
const PYTEST_END = /^_+ (?!_ )\S.*? _+$|^=+ .* =+$/;
const PYTEST_FRAME = /^(?<file>\S.*?\.py):(?<line>\d+)(?::(?: in \S+| [\w.]+)?)?$/;
const PYTEST_SUMMARY = /^(?:FAILED|ERROR) (?<file>\S+?\.py)(?:::(?<test>.*?))?(?: - (?<message>.*))?$/;

const pytest: Parser = (reader) => {
  const errors: ParsedError[] = [];
  if (!/^=+ (FAILURES|ERRORS|short test summary info) =+$/.test(reader.peek())) return undefined;
  while (reader.take(/^=+ .* =+$/) && !/^=+ \d.* in \d/.test(reader.peek(-1))) {
    for (let head = reader.take(PYTEST_HEADING); head; head = reader.take(PYTEST_HEADING)) {
      const outputLine = reader.at;
      const body = reader.takeUntil(PYTEST_END);
      const said = body.filter((line) => /^E( |$)/.test(line)).map((line) => line.slice(1));
      const frames = body.flatMap((line) =>
        frameOf((PYTEST_FRAME.exec(line) ?? PYTHON_FRAME.exec(line))?.groups),
      );
      const test = head.test?.startsWith("ERROR collecting") ? undefined : head.test;
      errors.push({
        ...errorOf("pytest", { test }, said.length > 0 ? said : body.slice(-1), frames.reverse()),
        outputLine,
      });
    }
    // The summary repeats the reports, unless they were turned off.
    const hasReports = errors.length > 0;
    for (const line of reader.takeUntil(/^=+ .* =+$|^\d+ \w+.* in \d/)) {
      const groups = hasReports ? undefined : PYTEST_SUMMARY.exec(line)?.groups;
      if (groups) errors.push(errorOf("pytest", { ...groups, message: groups.message ?? "failed" }));
    }
  }
  return errors;
};

const MYPY =
  /^(?<file>\S.*?\.pyi?):(?<line>\d+)(?::(?<column>\d+))?(?::\d+:\d+)?: (?<severity>error|warning):(?<message>.*)/;
const MYPY_CODE = /\[(?<code>[a-z-]+)\]$/;
const MAX_WRAPPED_LINES = 6;

const mypy: Parser = (reader) => {
  const head = reader.take(MYPY);
  if (!head) return undefined;
  // With --pretty, a message is wrapped over several lines and ends with its code.
  const ahead = MYPY_CODE.test(head.message ?? "")
    ? []
    : Array.from({ length: MAX_WRAPPED_LINES }, (_, at) => reader.peek(at));
  const last = ahead.findIndex((line) => MYPY.test(line) || MYPY_CODE.test(line));
  const wrapped =
    last < 0 || MYPY.test(ahead[last] ?? "") ? [] : ahead.slice(0, last + 1).map(() => reader.next());
  const text = [head.message, ...wrapped].join(" ");
  return [
    errorOf("mypy", { ...head, message: text.replace(MYPY_CODE, ""), ...MYPY_CODE.exec(text)?.groups }),
  ];
};

const RULE = String.raw`(?<code>[A-Z]{1,5}\d{3,4}|SyntaxError(?=:)|[a-z]+(?:-[a-z]+)+(?=:)):? (?:\[\*\] )?(?<message>.*)`;
const RUFF_CONCISE = pattern`^(?<file>\S.*?\.(?:pyi?|ipynb)):(?:cell \d+:)?(?<line>\d+):(?<column>\d+): ${RULE}`;
const RUFF_FULL = pattern`^${RULE}`;

const ruff: Parser = (reader) => {
  const head = reader.take(RUFF_CONCISE) ?? (ARROW.test(reader.peek(1)) ? reader.take(RUFF_FULL) : undefined);
  return head && [errorOf("ruff", head, [], framesIn(reader.takeWhile(ARROW), ARROW))];
};

const PYRIGHT =
  /^\s*(?<file>\S.*?\.(?:pyi?|ipynb)):(?<line>\d+):(?<column>\d+) [-–—] (?<severity>error|warning): (?<message>.*)/;
const PYRIGHT_RULE = / \((?<code>report\w+)\)$/;

const pyright: Parser = (reader) => {
  const head = reader.take(PYRIGHT);
  if (!head) return undefined;
  const lines = [head.message ?? "", ...reader.takeWhile(/^ {4,}\S/)];
  const { code } = PYRIGHT_RULE.exec(lines.at(-1) ?? "")?.groups ?? {};
  const said = lines.map((line) => line.replace(PYRIGHT_RULE, ""));
  return [errorOf("pyright", { ...head, code, message: "" }, said)];
};

export const PYTHON_PARSERS: readonly Parser[] = [pytest, mypy, ruff, pyright];
