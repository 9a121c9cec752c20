/** A global pattern, and the text of the same length that the parser sees in place of each match. */
export type Disguise = readonly [pattern: RegExp, replace: (match: string) => string];

/**
 * Applies each disguise in turn. Disguises also match inside strings and comments, so they
 * must not change where those end.
 */
export function disguise(text: string, disguises: readonly Disguise[]): string {
  return disguises.reduce((masked, [pattern, replace]) => masked.replace(pattern, replace), text);
}

/** Pads a replacement to the length of the match. */
export function padded(replacement: string, filler = " "): Disguise[1] {
  return (match) => replacement.padEnd(match.length, filler);
}
