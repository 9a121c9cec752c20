import { shorten } from "../text/lines.js";
import type { Span } from "./spans.js";

const MAX_DOC = 500;
/** Enough source to fill a doc, markers and indentation included. */
const MAX_SOURCE = 2 * MAX_DOC;
const MAX_COMMENTS = 40;

const MARKER = /^(?:\/\/[/!]?|\/\*+!?|\*+(?=\s|\/|$)\/?|#+:?)/;
/** Lines meant for a tool, and ruled lines. */
const NOISE =
  /^(?:go:\w|eslint-|@ts-|(?:biome|prettier)-ignore|(?:istanbul|c8|v8) ignore|nolint|noqa|pylint:|type: ignore|[-=*#/~_]{4,}$)/;

/** The prose of a definition's docstring, or else of the comments above it. */
export function docOf(
  text: string,
  comments: readonly Span[],
  docstring: Span | undefined,
): string | undefined {
  if (docstring) return cleanDocstring(text.slice(docstring.start, docstring.end));
  if (comments.length === 0) return undefined;
  const sources = comments
    .slice(0, MAX_COMMENTS)
    .map(({ start, end }) => shorten(text.slice(start, end), MAX_SOURCE));
  return cleanComments(sources.join("\n"));
}

function cleanComments(source: string): string | undefined {
  const lines = shorten(source, MAX_SOURCE)
    .split("\n")
    .map((line) =>
      line
        .trim()
        .replace(MARKER, "")
        .replace(/\*?\*\/$/, "")
        .trim(),
    );
  return joinProse(lines.filter((line) => !NOISE.test(line)));
}

function cleanDocstring(literal: string): string | undefined {
  const [opening = "", quotes = ""] = /^\w*("""|'''|"|')/.exec(literal) ?? [];
  const content = literal.slice(opening.length, literal.length - quotes.length);
  const lines = shorten(content, MAX_SOURCE).split("\n");
  return joinProse(lines.map((line) => line.trim()));
}

function joinProse(lines: readonly string[]): string | undefined {
  return shorten(lines.join("\n").trim(), MAX_DOC) || undefined;
}
