import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { RepobriefError } from "../core/errors.js";
import { Lines } from "./lines.js";

/** `name` is the file's, for the error. */
export function parseJsonFile(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error)
    .replace(/(?<=.)[A-Z]/g, " $&")
    .toLowerCase();
  const message = `${name}:${new Lines(text).lineAt(first.offset)}: this is not JSON: ${cause}.`;
  throw new RepobriefError(
    "invalid_request",
    message,
    "Write it with `gh issue view NUMBER --json …` or `gh issue list --json …`.",
  );
}

/** A file of one issue is JSON, or else text whose first line is the title. */
export function issueInFile(text: string, name: string): unknown {
  if (/^\s*(\{|\[\s*\{)/.test(text) || name.endsWith(".json")) {
    const value = parseJsonFile(text, name);
    return Array.isArray(value) && value.length === 1 ? value[0] : value;
  }
  const [title = "", ...body] = text.trim().split("\n");
  return { title: title.replace(/^#+\s+/, ""), body: body.join("\n").trim() };
}
