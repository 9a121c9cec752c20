import type { CodeSymbol } from "../core/outline.js";

/** A member's signature, split at its name. */
export interface SignatureParts {
  /** Annotations, modifiers and, in some languages, the type. */
  before: string;
  /** This is undefined if the signature has no parameter list or was truncated. */
  parameters: string[] | undefined;
  after: string;
}

const WORD_CHARACTER = /[\p{L}\p{N}_$@]/u;

export function partsOf({ name, signature }: CodeSymbol): SignatureParts {
  const start = offsetOfName(signature, name);
  const before = signature.slice(0, start);
  let rest = signature.slice(start + name.length).trimStart();
  if (/^[<[]/.test(rest)) rest = listAt(rest)?.after ?? rest;
  const list = rest.startsWith("(") ? listAt(rest) : undefined;
  return { before, parameters: list?.items, after: list?.after ?? rest };
}

/** Splits the bracketed list at the start of a text into its items, and returns the text after it. */
export function listAt(text: string): { items: string[]; after: string } | undefined {
  const items: string[] = [];
  for (let at = 0, start = 1, depth = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '"') at = Math.max(at, text.indexOf('"', at + 1));
    // The arrows `<-`, `->` and `=>` are not brackets.
    else if ("([{<".includes(character) && !text.startsWith("<-", at)) depth++;
    else if (")]}".includes(character) || (character === ">" && !"-=".includes(text[at - 1] ?? ""))) depth--;
    if (depth > 1 || (depth === 1 && character !== ",")) continue;
    const item = text.slice(start, at).trim();
    if (item !== "") items.push(item);
    if (depth === 0) return { items, after: text.slice(at + 1).trim() };
    start = at + 1;
  }
  return undefined;
}

/**
 * Parentheses are skipped, since the name may also occur in an annotation's arguments or in Go's receiver.
 */
function offsetOfName(signature: string, name: string): number {
  const isWordAt = (at: number): boolean => WORD_CHARACTER.test(signature[at] ?? "");
  let found = -1;
  for (let at = 0, depth = 0; at < signature.length; at++) {
    if (depth === 0 && signature.startsWith(name, at) && !isWordAt(at - 1) && !isWordAt(at + name.length)) {
      // In `Path Path()` the first `Path` is the type.
      if (signature[at + name.length] === "(") return at;
      if (found < 0) found = at;
    }
    if (signature[at] === "(") depth++;
    else if (signature[at] === ")") depth--;
  }
  return found < 0 ? signature.length : found;
}
