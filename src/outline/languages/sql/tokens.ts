import { matchEnd, type Span } from "../../spans.js";

export interface Token extends Span {
  /**
   * `name` is a quoted name, and `mark` is punctuation. `end` is a delimiter, or a line
   * that is meant for the client.
   */
  kind: "word" | "name" | "string" | "mark" | "comment" | "end";
  /** A word in upper case, or a mark. Empty for the other kinds. */
  key: string;
}

/**
 * Also skips the marks of a MySQL comment that starts with `!`, whose content is code that only MySQL runs.
 */
const SPACE = /\s*(?:(?:\/\*!\d*|\*\/)\s*)*/y;
const LINE_COMMENT = /(?:--|#(?=[\s#]))[^\n]*/y;
const WORD = /[\p{L}\p{N}_@#]+(?:\$[\p{L}\p{N}_]+)*/uy;
const BRACKETED = /\[[\p{L}_][^[\]'\n]{0,128}\]/uy;
const DOLLARS = /\$(?:[\p{L}_][\p{L}\p{N}_]{0,62})?\$/uy;
const CLIENT_LINE = /(?:delimiter[ \t]+(\S{1,16})|(?:go|\/)[ \t]*$|\\[^\n]*)/imy;
/** Only in MySQL does a backslash escape a quote in every string. */
const MYSQL = /^delimiter |\bENGINE ?=|\b(?:TABLE|INTO|EXISTS) `/im;

/** Tokenizes all SQL dialects alike, one token at a time, so that a dump's tokens are never all in memory. */
export class Tokens {
  delimiter = ";";
  /** The offset of a string or a comment that is never closed. */
  unclosed: number | undefined;
  #at = 0;
  readonly #isMySql: boolean;

  constructor(private readonly text: string) {
    this.#isMySql = MYSQL.test(text);
  }

  next(): Token | undefined {
    const start = Math.max(this.#at, matchEnd(SPACE, this.text, this.#at));
    if (start >= this.text.length) return undefined;
    const [kind, end] = this.#read(start);
    this.#at = end;
    const key = kind === "word" || kind === "mark" ? this.text.slice(start, end).toUpperCase() : "";
    return { kind, key, start, end };
  }

  /** The rows after `COPY … FROM stdin;` are not SQL. */
  skipRows(): void {
    this.#at = this.#after("\n\\.", this.#at);
  }

  #read(start: number): [Token["kind"], number] {
    const { text } = this;
    const first = text[start] ?? "";
    if (text.startsWith(this.delimiter, start)) return ["end", start + this.delimiter.length];
    if (start === 0 || text[start - 1] === "\n") {
      CLIENT_LINE.lastIndex = start;
      const command = CLIENT_LINE.exec(text);
      this.delimiter = command?.[1] ?? this.delimiter;
      if (command) return ["end", CLIENT_LINE.lastIndex];
    }
    if (first === "'") return ["string", this.#afterQuoted(start)];
    if (first === '"' || first === "`") return ["name", this.#afterQuoted(start)];
    if (text.startsWith("/*", start)) return ["comment", this.#after("*/", start + 2)];
    if (matchEnd(LINE_COMMENT, text, start) > 0) return ["comment", LINE_COMMENT.lastIndex];
    if (matchEnd(WORD, text, start) > 0) return ["word", WORD.lastIndex];
    if (matchEnd(BRACKETED, text, start) > 0) return ["name", BRACKETED.lastIndex];
    const opened = matchEnd(DOLLARS, text, start);
    return opened > 0 ? ["string", this.#after(text.slice(start, opened), opened)] : ["mark", start + 1];
  }

  #afterQuoted(start: number): number {
    const { text } = this;
    const quote = text[start];
    const hasEscapes =
      quote !== "`" && (this.#isMySql || /\b[eE]$/.test(text.slice(Math.max(0, start - 2), start)));
    for (let at = start + 1; at < text.length; at++) {
      if (text[at] === "\\" && hasEscapes) at++;
      else if (text[at] === quote && text[++at] !== quote) return at;
    }
    this.unclosed ??= start;
    return text.length;
  }

  #after(closer: string, from: number): number {
    const at = this.text.indexOf(closer, from);
    if (at < 0) this.unclosed ??= from;
    return at < 0 ? this.text.length : at + closer.length;
  }
}
