/** A pattern with the `g` flag, and what a parser is shown in place of each match: text of the same length. */
export type Disguise = readonly [pattern: RegExp, replace: (match: string) => string];

/** Applies each disguise in turn. They also meet strings and comments, and must leave their ends alone. */
export function disguise(text: string, disguises: readonly Disguise[]): string {
  return disguises.reduce((masked, [pattern, replace]) => masked.replace(pattern, replace), text);
}

/** Pads a replacement to the length of the match. */
export function padded(replacement: string, filler = " "): Disguise[1] {
  return (match) => replacement.padEnd(match.length, filler);
}
