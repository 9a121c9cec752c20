import { shorten } from "../text/lines.js";
import type { Captures } from "./captures.js";
import { Nesting, type Span, spanOf } from "./spans.js";

const MAX_DOC = 500;
/** Enough source to fill a doc, markers and indentation included. */
const MAX_SOURCE = 2 * MAX_DOC;
const MAX_COMMENTS = 40;

const MARKER = /^(?:\/\/[/!]?|\/\*+!?|\*+(?=\s|\/|$)\/?|#+[:']?)/;
/** The opening and closing delimiters of comments whose lines have no marker to strip. */
const FENCES: readonly (readonly [open: RegExp, close: RegExp])[] = [
  [/^--\[=*\[-*/, /(?:--)?\]={0,9}\]$/],
  [/^--+(?: ?[|^])?/, /$/],
  [/^\{-(?: ?\|)?/, /-\}$/],
  [/^\(\*+/, /\*\)$/],
  [/^<#\s*(?:\.SYNOPSIS)?/i, /#>$/],
  [/^#=/, /=#$/],
  [/^"(?:"")?/, /"(?:"")?$/],
  [/^=begin.*/, /^=end.*/m],
  [/^@\w+[ (]+(?:~[a-zA-Z])?(?:"""|'''|["'])/, /(?:"""|'''|["'])\)?$/],
  // An attribute that holds no text, such as `@doc false`.
  [/^@.*/s, /$/],
];
/** Haskell's grammar treats a run of line comments as a single comment. */
const DASHES = /^--(?: |$)/;
/** Lines meant for a tool, and ruled lines. */
const NOISE =
  /^(?:go:\w|eslint-|@ts-|(?:biome|prettier)-ignore|(?:istanbul|c8|v8) ignore|nolint|noqa|pylint:|type: ignore|! ?\/|shellcheck |rubocop:|frozen_string_literal:|luacheck:|@diagnostic |phpcs:|[-=*#/~_]{4,}$)/;

/** The prose of a definition's docstring, or else of the comments above it. */
export function docOf(
  text: string,
  comments: readonly Span[],
  docstring: Span | undefined,
): string | undefined {
  if (docstring) return cleanDocstring(text.slice(docstring.start, docstring.end));
  const limit = (comments[0]?.start ?? 0) + MAX_SOURCE;
  const lines = comments
    .slice(0, MAX_COMMENTS)
    .filter(({ start }) => start < limit)
    .flatMap(({ start, end }) => linesOf(shorten(text.slice(start, end), MAX_SOURCE)));
  return joinProse(lines.filter((line) => !NOISE.test(line)));
}

/** For each definition, the first `@comment.inner` directly inside it, such as Elixir's `@moduledoc`. */
export function innerDocs(definitions: readonly Span[], captures: Captures): Map<Span | undefined, Span> {
  const nesting = new Nesting(definitions);
  const comments = captures.named("comment.inner").map(spanOf);
  const listed = comments.filter(({ start }) => !captures.isHidden(start));
  return new Map(listed.reverse().map((comment) => [nesting.at(comment.start), comment]));
}

function linesOf(comment: string): string[] {
  const fence = FENCES.find(([open]) => open.test(comment));
  if (fence) {
    const content = comment.replace(fence[0], "").replace(fence[1], "");
    return content.split("\n").map((line) => line.trim().replace(DASHES, ""));
  }
  return comment.split("\n").map((line) =>
    line
      .trim()
      .replace(MARKER, "")
      .replace(/\*?\*\/$/, "")
      .replace(/<\/?(?:summary|remarks)>/g, "")
      .trim(),
  );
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
