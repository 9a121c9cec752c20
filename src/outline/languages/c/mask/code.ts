import { countLeading } from "../../../../core/collections.js";
import type { Token } from "./lexer.js";
import type { MaskedText } from "./masked-text.js";

const OPENERS = new Map(Object.entries({ ")": "(", "]": "[", "}": "{" }));
const BRANCHES = new Set(["&&", "||", "?"]);
/** A value of this many tokens is too long for a signature, even without its literals. */
const MAX_SHOWN = 150;
const END: Token = { kind: "sign", text: "", start: 0, end: 0, startsLine: true };

/** A file's tokens by index, with their brackets paired. Ranges exclude their ends. */
export class Code {
  /** How deep the brackets nest. */
  readonly depth: number = 0;
  /** Whether the current tokens are in a function's body. */
  isInBody = false;
  readonly #closers: Int32Array;
  readonly #semicolons: number[] = [];
  readonly #branches: number[] = [];

  constructor(
    readonly masked: MaskedText,
    readonly tokens: readonly Token[],
    readonly isCpp: boolean,
  ) {
    this.#closers = new Int32Array(tokens.length);
    const open: number[] = [];
    const innermost = (): string => this.text(open.at(-1) ?? -1);
    for (const [at, { kind, text }] of tokens.entries()) {
      if (kind !== "sign") continue;
      const opener = OPENERS.get(text);
      if (text === "(" || text === "[" || text === "{" || (text === "<" && this.#mayTakeArguments(at - 1))) {
        open.push(at);
        if (text !== "<") this.depth = Math.max(this.depth, open.length);
      } else if (text === ">" && innermost() === "<") this.#closers[open.pop() ?? 0] = at;
      else if (opener || text === ";") {
        // Any bracket that is still open was a comparison or a mistake.
        while (innermost() === "<" || (text === "}" && open.length > 0 && innermost() !== "{")) open.pop();
        if (innermost() === opener) this.#closers[open.pop() ?? 0] = at;
        if (text === ";") this.#semicolons.push(at);
      } else if (this.isBranch(at)) this.#branches.push(at);
    }
  }

  token(at: number): Token {
    return this.tokens[at] ?? END;
  }

  text(at: number): string {
    return this.token(at).text;
  }

  isWord(at: number): boolean {
    return this.token(at).kind === "word";
  }

  /** Whether this bracket is at the index and has a matching closer. */
  opens(at: number, bracket: string): boolean {
    return this.text(at) === bracket && this.after(at) > at + 1;
  }

  /** The index after a token or, if it opens brackets, after those. */
  after(at: number): number {
    return (this.#closers[at] || at) + 1;
  }

  /** Finds the first of these signs outside any brackets, or returns `to`. */
  find(signs: string, from: number, to: number): number {
    let at = from;
    while (at < to && !this.isOneOf(at, signs)) at = this.after(at);
    return Math.min(at, to);
  }

  isOneOf(at: number, signs: string): boolean {
    const text = this.text(at);
    return text.length === 1 && signs.includes(text);
  }

  /** Whether the token counts towards complexity, which the `&&` of `move<T&&>` does not. */
  isBranch(at: number): boolean {
    return BRANCHES.has(this.text(at)) && !this.isOneOf(at + 1, ">),");
  }

  /** Whether a range has no statements and nothing that counts towards complexity. */
  isPlain(from: number, to: number): boolean {
    return !hasAny(this.#semicolons, from, to) && !hasAny(this.#branches, from, to);
  }

  /**
   * Hides tokens from the parser. The words in a literal must not be mistaken for names, so a literal is
   * erased or, if a signature may show it, turned into a comment.
   */
  hide(from: number, to: number, lengthOfWhole = to - from): void {
    const mayBeShown = !this.isInBody && lengthOfWhole < MAX_SHOWN;
    for (let at = from; at < to; at++) {
      const token = this.token(at);
      if (token.kind !== "literal") this.masked.blank(token);
      else if (mayBeShown) this.masked.comment(token);
      else this.masked.erase(token);
    }
  }

  erase(from: number, to: number): void {
    for (let at = from; at < to; at++) this.masked.erase(this.token(at));
  }

  hideInside(open: number): void {
    this.hide(open + 1, this.after(open) - 1);
  }

  /** Writes over the first character of a token. */
  mark(at: number, character: string): void {
    this.masked.write(this.token(at).start, character);
  }

  #mayTakeArguments(at: number): boolean {
    return this.isCpp && this.isWord(at) && this.text(at) !== "operator";
  }
}

function hasAny(sorted: readonly number[], from: number, to: number): boolean {
  return (sorted[countLeading(sorted, (at) => at < from)] ?? to) < to;
}
