/** What a mask writes over text that is no part of the code. Signatures and mentions leave it out too. */
export const ERASED = "\f";

/** The text with blanks where its mask has erased it. */
export function withoutErased(text: string, masked: string): string {
  if (masked === text) return text;
  return masked.replace(/(\f+)|[^\f]+/g, ({ length }: string, erased: string | undefined, at: number) =>
    erased ? " ".repeat(length) : text.slice(at, at + length),
  );
}
