/** A mask writes this character over text that is not code. Signatures and mentions skip that text too. */
export const ERASED = "\f";

/** Returns the text with spaces wherever its mask has erased it. */
export function withoutErased(text: string, masked: string): string {
  if (masked === text) return text;
  return masked.replace(/(\f+)|[^\f]+/g, ({ length }: string, erased: string | undefined, at: number) =>
    erased ? " ".repeat(length) : text.slice(at, at + length),
  );
}
