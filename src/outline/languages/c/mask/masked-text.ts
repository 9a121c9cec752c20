import { ERASED } from "../../../masking.js";
import type { Span } from "../../../spans.js";

const LINE_BREAK = 10;

/** A copy of a text to write over. Its length and line breaks cannot change. */
export class MaskedText {
  readonly #bytes: Buffer;

  constructor(readonly text: string) {
    this.#bytes = Buffer.from(text, "utf16le");
  }

  /** Hides a span from the parser. Signatures still show it, and its names are still mentions. */
  blank(span: Span): void {
    this.fill(span, " ");
  }

  /** Takes a span out of the code altogether. */
  erase(span: Span): void {
    this.fill(span, ERASED);
  }

  fill({ start, end }: Span, character: string): void {
    const code = character.charCodeAt(0);
    for (let at = start; at < end; at++) this.#put(at, code);
  }

  write(offset: number, text: string): void {
    for (let at = 0; at < text.length; at++) this.#put(offset + at, text.charCodeAt(at));
  }

  /** Turns a span into a comment, if it has room for both delimiters. */
  comment(span: Span): void {
    const { start, end } = span;
    const ends = this.text.slice(start, start + 2) + this.text.slice(end - 2, end);
    this.blank(span);
    if (end - start < 4 || ends.includes("\n")) return;
    this.write(start, "/*");
    this.write(end - 2, "*/");
  }

  /** Puts back the backslash at the end of each line. */
  continueLines({ start, end }: Span): void {
    for (const { index } of this.text.slice(start, end).matchAll(/\\\n/g)) this.write(start + index, "\\");
  }

  toString(): string {
    return this.#bytes.toString("utf16le");
  }

  #put(at: number, code: number): void {
    if (this.text.charCodeAt(at) === LINE_BREAK) return;
    this.#bytes[2 * at] = code;
    this.#bytes[2 * at + 1] = 0;
  }
}
