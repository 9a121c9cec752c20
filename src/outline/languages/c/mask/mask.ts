import { countLeading } from "../../../../core/collections.js";
import { resolveBranches } from "./branches.js";
import { Code } from "./code.js";
import { Declarations } from "./declarations.js";
import { maskDirectives } from "./directives.js";
import { Sheet } from "./sheet.js";

/** The walk is recursive, and only generated code nests deeper. */
const MAX_DEPTH = 200;

/**
 * Reduces C or C++ to what an outline needs of its tree. The grammars cannot know what a macro stands for,
 * and in most real files they would stumble on one.
 */
export function mask(text: string, isCpp: boolean): string {
  const sheet = new Sheet(text);
  const { tokens, directives } = resolveBranches(sheet);
  const code = new Code(sheet, tokens, isCpp);
  const declarations = new Declarations(code);
  if (code.depth <= MAX_DEPTH) declarations.list(0, tokens.length);
  const tokenAfter = (offset: number): number => countLeading(tokens, ({ start }) => start < offset);
  maskDirectives(
    sheet,
    directives,
    tokens.at(-1)?.end ?? 0,
    (offset) => declarations.boundaries[tokenAfter(offset)] === 1,
  );
  return sheet.toString();
}
