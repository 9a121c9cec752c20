import { sum } from "../../../core/collections.js";
import { shorten } from "../../../text/lines.js";
import type { Span } from "../../spans.js";
import type { Token } from "./tokens.js";

const MAX_STRING = 60;
/** More tokens than a signature can show. */
const MAX_TOKENS = 500;

export interface Name {
  /** The name without its schema or quotes. */
  name: string;
  start: number;
  /** The index of the token after the name. */
  next: number;
}

/** A run of tokens. Indexes count from its first token, and a search that fails returns its length. */
export class Phrase {
  constructor(
    private readonly text: string,
    readonly tokens: readonly Token[],
  ) {}

  get length(): number {
    return this.tokens.length;
  }

  get span(): Span {
    return { start: this.tokens[0]?.start ?? 0, end: this.tokens.at(-1)?.end ?? 0 };
  }

  get isBalanced(): boolean {
    return sum(this.tokens, ({ key }) => Number(key === "(") - Number(key === ")")) === 0;
  }

  key(index: number): string {
    return this.tokens[index]?.key ?? "";
  }

  slice(from: number, to?: number): Phrase {
    return new Phrase(this.text, this.tokens.slice(from, to));
  }

  /** Returns the index of the first token that passes the test, skipping the contents of parentheses. */
  find(from: number, test: (key: string, index: number) => boolean): number {
    for (let at = from, depth = 0; at < this.length; at++) {
      const key = this.key(at);
      if (depth === 0 && test(key, at)) return at;
      depth += Number(key === "(") - Number(key === ")");
    }
    return this.length;
  }

  /** Returns the items of the list that starts at `from`, up to its closing parenthesis. */
  items(from: number): Phrase[] {
    const items: Phrase[] = [];
    for (let start = from; start < this.length && this.key(start - 1) !== ")"; ) {
      const end = this.find(start, (key) => key === "," || key === ")");
      if (end > start) items.push(this.slice(start, end));
      start = end + 1;
    }
    return items;
  }

  /** Returns the name at an index, skipping any `IF NOT EXISTS`. */
  nameAt(index: number): Name | undefined {
    let at = index;
    while (/^(?:IF|NOT|EXISTS|ONLY|CONCURRENTLY|LATERAL)$/.test(this.key(at))) at++;
    while (this.key(at + 1) === ".") at += 2;
    const token = this.tokens[at];
    if (!token || token.kind === "mark" || token.kind === "end") return undefined;
    const source = this.text.slice(token.start, token.end);
    const name = token.kind === "word" ? source : source.slice(1, -1);
    return name === "" ? undefined : { name, start: token.start, next: at + 1 };
  }

  /** The phrase as written, without comments or long strings. */
  get source(): string {
    const parts = this.tokens.slice(0, MAX_TOKENS).map(({ kind, start, end }, index) => {
      const gap = this.text.slice(this.tokens[index - 1]?.end ?? start, start);
      const isLong = kind === "string" && end - start > MAX_STRING;
      const space = gap.includes("\n") ? "\n" : gap && " ";
      return space + (isLong ? "'…'" : shorten(this.text.slice(start, end), MAX_TOKENS));
    });
    return parts.join("");
  }
}
