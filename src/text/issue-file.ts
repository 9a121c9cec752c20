import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { RepobriefError } from "../core/errors.js";

/** The parser recurses, so deep nesting would overflow the stack. */
const MAX_DEPTH = 100;
const OPTIONS = { allowTrailingComma: true };

/** Parses a JSON file of issues. `name` identifies the file in errors. */
export function parseJsonFile(text: string, name: string): unknown {
  const fail = (row: number, cause: string): never => {
    const hint = "Write it with `gh issue view NUMBER --json …` or `gh issue list --json …`.";
    throw new RepobriefError("invalid_request", `${name}:${row + 1}: ${cause}.`, hint);
  };
  let depth = 0;
  const enter = (_offset: number, _length: number, row: number): void => {
    if (++depth > MAX_DEPTH) fail(row, "the values are nested too deeply");
  };
  const leave = (): void => void depth--;
  visit(
    text,
    {
      ...{ onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave },
      onError(code, _offset, _length, row): void {
        const cause = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, " $&");
        fail(row, `this is not JSON: ${cause.toLowerCase()}`);
      },
    },
    OPTIONS,
  );
  return parse(text, [], OPTIONS);
}

/** Parses a file that holds one issue, either as JSON or as text whose first line is the title. */
export function issueInFile(text: string, name: string): unknown {
  if (/^\s*(\{|\[\s*\{)/.test(text) || /\.json$/i.test(name)) {
    const value = parseJsonFile(text, name);
    return Array.isArray(value) && value.length === 1 ? value[0] : value;
  }
  const [title = "", ...body] = text.trim().split("\n");
  return { title: title.replace(/^#+\s+/, ""), body: body.join("\n").trim() };
}
