import { countLeading } from "../../../../core/collections.js";
import { resolveBranches } from "./branches.js";
import { Code } from "./code.js";
import { Declarations } from "./declarations.js";
import { maskDirectives } from "./directives.js";
import { MaskedText } from "./masked-text.js";

/** The walk is recursive, and only generated code nests deeper. */
const MAX_DEPTH = 200;

/**
 * Reduces C or C++ to what an outline needs from its tree. The grammars cannot know what a macro expands to,
 * and would fail on some macro in most real files.
 */
export function mask(text: string, isCpp: boolean): string {
  const masked = new MaskedText(text);
  const { tokens, directives } = resolveBranches(masked);
  const code = new Code(masked, tokens, isCpp);
  const declarations = new Declarations(code);
  if (code.depth <= MAX_DEPTH) declarations.list(0, tokens.length);
  const tokenAfter = (offset: number): number => countLeading(tokens, ({ start }) => start < offset);
  maskDirectives(
    masked,
    directives,
    tokens.at(-1)?.end ?? 0,
    (offset) => declarations.boundaries[tokenAfter(offset)] === 1,
  );
  return masked.toString();
}
