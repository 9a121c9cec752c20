import { type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { required } from "../core/collections.js";
import {
  type ConfigFormat,
  formatValue,
  SERVER_NAME,
  type ServerEntry,
  UneditableError,
} from "./config-format.js";
import { appendParagraph, lineEndOf } from "./paragraphs.js";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
/** Matches whitespace and comments. A line comment must match to the end of its line. */
const TRIVIA = String.raw`(?:\s|//[^\r\n]*(?![^\r\n])|/\*(?:[^*]|\*(?!/))*\*/)*`;
/** Comments up to the end of a line. */
const REST_OF_LINE = /^(?:[ \t]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:\/\/[^\r\n]*)?(?=[\r\n])/;

/**
 * Edits JSON with comments. The parser's own `modify` would reformat the neighbouring properties and drop their
 * comments.
 */
export const JSON_CONFIG: ConfigFormat = {
  parse(text): unknown {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, OPTIONS);
    const [first] = errors;
    if (!first) return value === undefined ? {} : value;
    const line = text.slice(0, first.offset).split("\n").length;
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw new UneditableError(`line ${line} is not valid JSON (${cause.toLowerCase()})`);
  },

  add(text, key, entry): string {
    const root = parseTree(text, [], OPTIONS);
    const unit = /[\r\n]([ \t]+)"/.exec(text)?.[1] ?? "  ";
    const server = objectLines(`"${SERVER_NAME}": `, fieldLines(entry), unit);
    const list = objectLines(`"${key}": `, server, unit);
    if (!root) return appendParagraph(text, objectLines("", list, unit));
    const servers = propertyOf(root, key)?.children?.[1];
    return servers ? insertFirst(text, servers, server, unit) : insertFirst(text, root, list, unit);
  },

  remove(text, key): string {
    const rootOf = (source: string): Node => required(parseTree(source, [], OPTIONS), "the document");
    const servers = required(propertyOf(rootOf(text), key)?.children?.[1], "the servers");
    const withoutEntry = cutProperty(text, servers, SERVER_NAME);
    const root = rootOf(withoutEntry);
    const { offset, length } = required(propertyOf(root, key), "the list");
    // A list or a document that has a comment is not empty.
    if (!/^"\w+"\s*:\s*\{\s*\}$/.test(withoutEntry.slice(offset, offset + length))) return withoutEntry;
    const rest = cutProperty(withoutEntry, root, key);
    return /^\s*\{\s*\}\s*$/.test(rest) ? "" : rest;
  },
};

/** Of two properties with one name, the last counts. */
function propertyOf(object: Node, name: string): Node | undefined {
  return object.children?.findLast((property) => property.children?.[0]?.value === name);
}

function fieldLines(entry: ServerEntry): string[] {
  return Object.entries(entry).map(
    ([name, value], at, all) => `"${name}": ${formatValue(value)}${at < all.length - 1 ? "," : ""}`,
  );
}

function objectLines(label: string, inner: readonly string[], unit: string): string[] {
  return [`${label}{`, ...inner.map((line) => unit + line), "}"];
}

/**
 * Inserts a property first in an object. There it needs no comma on another property's line, so the edit only adds
 * characters.
 */
function insertFirst(text: string, object: Node, lines: readonly string[], unit: string): string {
  const [inside, eol] = [object.offset + 1, lineEndOf(text)];
  const [first] = object.children ?? [];
  const indentAt = (offset: number): string => {
    const lineStart = text.lastIndexOf(eol.at(-1) ?? "\n", offset) + 1;
    return /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? "";
  };
  const insert = (at: number, added: string): string => text.slice(0, at) + added + text.slice(at);
  const restOfLine = REST_OF_LINE.exec(text.slice(inside))?.[0];
  if (first && restOfLine === undefined)
    return insert(inside, ` ${lines.map((line) => line.trim()).join(" ")},`);
  const indent = first ? indentAt(first.offset) : indentAt(object.offset) + unit;
  const added = lines.map((line) => eol + indent + line).join("");
  if (restOfLine === undefined) return insert(inside, added + eol + indentAt(object.offset));
  return insert(inside + restOfLine.length, first ? `${added},` : added);
}

/** Cuts a property with the space before it and one comma. Comments around it stay. */
function cutProperty(text: string, object: Node, name: string): string {
  const property = required(propertyOf(object, name), "the property");
  const endOf = ({ offset, length }: Node): number => offset + length;
  const commaAfter = (node: Node | undefined): number | undefined => {
    const gap = node && new RegExp(`^${TRIVIA},`).exec(text.slice(endOf(node)))?.[0];
    return node && gap ? endOf(node) + gap.length - 1 : undefined;
  };
  const previous = object.children?.[object.children.indexOf(property) - 1];
  const comma = commaAfter(property) ?? commaAfter(previous);
  const slice = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [before, after] = [slice(0, property.offset), slice(endOf(property), text.length)];
  const trimmed = before.trimEnd();
  // Text on the property's last line must not move up a line, where it could become part of a comment.
  const keepsBreak = /[\r\n]/.test(before.slice(trimmed.length)) && !/^[ \t]*[\r\n]/.test(after);
  return (keepsBreak ? before : trimmed) + after;
}
