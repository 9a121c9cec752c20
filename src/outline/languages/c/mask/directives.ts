import type { Directive, Token } from "./lexer.js";
import type { MaskedText } from "./masked-text.js";

const INCLUDES = new Set(["include", "include_next", "import"]);

/**
 * The grammars accept directives in few places, so most are hidden. An `#include`, and a
 * `#define` that is not between declarations, become comments, which may appear anywhere and are
 * recognised again after parsing.
 */
export function maskDirectives(
  masked: MaskedText,
  directives: readonly Directive[],
  endOfCode: number,
  isBetweenDeclarations: (offset: number) => boolean,
): void {
  const last = directives.at(-1);
  const isWrapped = last?.name === "endif" && last.start >= endOfCode;
  const isGuard = (index: number): boolean =>
    definesGuard(directives[index], directives[index - 1], isWrapped && index === 1);
  for (const [index, directive] of directives.entries()) {
    const { name, start, parts } = directive;
    const isPlaced = isBetweenDeclarations(start);
    if (INCLUDES.has(name)) toComment(masked, directive);
    else if (name === "define" && parts[1]?.kind === "word") {
      if (isGuard(index)) masked.erase(directive);
      else maskDefine(masked, directive, isPlaced);
    } else {
      masked.erase(directive);
      // The names that a condition tests are mentions, unless they would end up in a signature.
      const isCondition = name.startsWith("if") || name.startsWith("elif");
      if (!isPlaced || !isCondition || isGuard(index + 1)) continue;
      for (const part of parts.slice(1)) if (part.kind === "word") masked.blank(part);
    }
  }
}

/** Detects an include guard: `#ifndef X` and `#define X`, around the whole file or with a header's name. */
function definesGuard(
  define: Directive | undefined,
  test: Directive | undefined,
  wrapsFile: boolean,
): boolean {
  if (define?.name !== "define" || !test?.name.startsWith("if")) return false;
  const [, name, ...value] = define.parts.filter(({ kind }) => kind !== "comment");
  if (!name || !test.parts.some(({ text }) => text === name.text)) return false;
  if (value.length === 0 && wrapsFile) return true;
  return value.length <= 1 && /_(?:H|HH|HPP|INCLUDED)_{0,3}$/i.test(name.text);
}

function toComment(masked: MaskedText, { start, end, parts }: Directive): void {
  for (const part of parts) if (part.kind === "comment") masked.erase(part);
  const lineLength = masked.text.slice(start, end).search(/\\?\n/);
  if (lineLength >= 0) masked.erase({ start: start + lineLength, end });
  masked.write(start, "//");
}

/** The value is replaced with filler, since some signs would make the parser end it early. */
function maskDefine(masked: MaskedText, directive: Directive, isPlaced: boolean): void {
  const { text } = masked;
  const { parts } = directive;
  const hasParameters = parts[2]?.text === "(" && parts[2].start === parts[1]?.end;
  const headLength = hasParameters ? parts.findIndex((part) => part.text === ")") + 1 : 2;
  const comments = parts.filter(({ kind }) => kind === "comment");
  // The body of a macro with parameters is not shown, and the words in its strings are not mentions.
  const isDropped = ({ kind }: Token): boolean => kind === "comment" || (hasParameters && kind === "literal");
  const value = parts.slice(headLength).filter((part) => !isDropped(part));
  const isParsed =
    isPlaced &&
    headLength > 0 &&
    value.length > 0 &&
    !comments.some(({ start, end }) => /[^\\]\n/.test(text.slice(start, end)));
  for (const [index, part] of parts.entries()) {
    if (isDropped(part) || (!isParsed && hasParameters && index >= headLength)) masked.erase(part);
    else if (index >= headLength) masked.fill(part, "0");
    // GNU's `args...`.
    else if (part.text === "..." && parts[index - 1]?.kind === "word") masked.blank(part);
  }
  if (isParsed) masked.continueLines(directive);
  else toComment(masked, directive);
}
