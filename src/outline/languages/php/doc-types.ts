import { countLeading } from "../../../core/collections.js";
import type { SymbolKind } from "../../../core/outline.js";
import type { BindingMatch, Captures } from "../../captures.js";
import { matchEnd, type Span, spanOf } from "../../spans.js";
import { type Word, wordAt } from "../../uses/words.js";
import { sortWords } from "../chains.js";

/** Matches a tag, its type and its variable. A type has spaces only after a comma or a colon. */
const TAG =
  /@(var|param|return|throws|mixin|see|property(?:-read|-write)?)[ \t]+((?:[,:] |\S){1,300})(?:[ \t]+(\$\w+))?/dg;
/**
 * Matches a class name. It skips built-in types, which are in lower case, and template
 * parameters such as `TValue`.
 */
const CLASS = /(?<![\w\\$'":-])(?!T(?:[A-Z]|\b))(?:[\\A-Z][\w\\]*|\$this\b|static\b|self\b)/g;
/** Matches a single class, which may be nullable or generic, as opposed to a list or a union. */
const ONE_CLASS = /^(?:\?|null\|)?[\w\\$]+(?:<[^|]*>)?(?:\|null)?$/;
const FACADE = /\bextends Facade\b/;
/** The tags that say what a definition holds, returns or forwards to. */
const TYPE_TAGS: Partial<Record<SymbolKind, string[]>> = {
  property: ["var"],
  method: ["return"],
  function: ["return"],
  class: ["mixin", "see"],
};
const SPACE = /\s*/y;
/** How many declared names after a comment are searched for its variable. */
const MAX_PARAMETERS = 30;

/** Adds the classes named in doc comments as mentions, and as the types of declarations that have none. */
export function addDocTypes(words: Word[], captures: Captures, text: string): void {
  const added = new Map<number, BindingMatch>();
  captures.bindings.sort(byOffset);
  for (const comment of captures.cuts) {
    if (comment.role !== "comment" || !text.startsWith("/**", comment.start)) continue;
    for (const match of text.slice(comment.start, comment.end).matchAll(TAG)) {
      const [, tag = "", spelling = ""] = match;
      const [, , whole, variable] = Array.from(
        match.indices ?? [],
        (span) => span && { start: comment.start + span[0], end: comment.start + span[1] },
      );
      // A facade names the class that it forwards to with `@see`, which is otherwise prose.
      if (!whole || (tag === "see" && !FACADE.test(text.slice(comment.end, comment.end + 100)))) continue;
      const classes = Array.from(spelling.matchAll(CLASS), (each) =>
        wordAt(each[0], whole.start + each.index),
      );
      words.push(...classes);
      const [first] = classes;
      if (!first || !ONE_CLASS.test(spelling) || spelling.lastIndexOf("<", first.start - whole.start) >= 0)
        continue;
      const name = subjectOf(tag, variable, comment, captures, text);
      const type = { start: first.start, end: whole.end };
      if (name && !added.has(name.start) && !hasType(captures, name))
        added.set(name.start, { role: "local", name, type, value: undefined });
    }
  }
  sortWords(words);
  captures.bindings = [...captures.bindings, ...added.values()].sort(byOffset);
}

function byOffset(a: BindingMatch, b: BindingMatch): number {
  return a.name.start - b.name.start;
}

/** Returns the span of the name that a tag gives a type to. */
function subjectOf(
  tag: string,
  variable: Span | undefined,
  comment: Span,
  { definitions, bindings }: Captures,
  text: string,
): Span | undefined {
  const next = matchEnd(SPACE, text, comment.end);
  const following = definitions[countLeading(definitions, ({ node }) => node.startIndex < next)];
  const definition = following?.node.startIndex === next ? following : undefined;
  if (definition && TYPE_TAGS[definition.kind]?.includes(tag)) {
    const { parts, node } = definition;
    const name = parts.find((part) => part.name === "name")?.node ?? node.childForFieldName("name");
    return name ? spanOf(name) : undefined;
  }
  if (!variable || (tag !== "var" && !(tag === "param" && definition))) return undefined;
  const spelt = ({ start, end }: Span): string => text.slice(start, end);
  const first = countLeading(bindings, ({ name }) => name.start < next);
  const bound = bindings
    .slice(first, first + (definition ? MAX_PARAMETERS : 1))
    .find(({ name }) => spelt(name) === spelt(variable))?.name;
  // A comment that comes after the assignment declares the variable again.
  return bound ?? (definition ? undefined : variable);
}

function hasType({ bindings }: Captures, { start }: Span): boolean {
  for (
    let at = countLeading(bindings, ({ name }) => name.start < start);
    bindings[at]?.name.start === start;
    at++
  )
    if (bindings[at]?.type) return true;
  return false;
}
