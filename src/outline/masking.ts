import type { QueryMatch } from "web-tree-sitter";
import type { LanguageRules } from "./grammar.js";

/** What a mask writes over text that is no part of the code. Signatures and mentions leave it out too. */
export const ERASED = "\f";

/** The rules that a parse applies. */
export interface ParseRules extends Pick<LanguageRules, "mask"> {
  /** Rewrites the query's matches, for captures that no pattern can give, or none cheaply. */
  refine?(matches: readonly QueryMatch[], text: string): QueryMatch[];
}

/** The text with blanks where its mask has erased it. */
export function withoutErased(text: string, masked: string): string {
  if (masked === text) return text;
  return masked.replace(/(\f+)|[^\f]+/g, ({ length }: string, erased: string | undefined, at: number) =>
    erased ? " ".repeat(length) : text.slice(at, at + length),
  );
}
