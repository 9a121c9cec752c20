import { matchEnd, type Span } from "../../../spans.js";

export interface Token extends Span {
  kind: "word" | "literal" | "comment" | "number" | "sign";
  /** The text is empty for comments and literals. */
  text: string;
  /** Whether the token is the first on its line. */
  startsLine: boolean;
}

/** A line of the preprocessor, with the lines that continue it. */
export interface Directive extends Span {
  kind: "directive";
  name: string;
  /** The directive's tokens, starting with its name. */
  parts: Token[];
}

const WORD = /[\w$\u00c0-\ufefe]+/y;
const NUMBER = /\d(?:[\w.]|'(?=\w)){0,200}/y;
const SIGN = /::|->|&&|\|\||<=>|<<|[<>=!]=|\.\.\./y;
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;
const RAW_OPENING = /"[^\s()\\]{0,16}\(/y;

/** Splits any text, valid or not, in one pass. */
export function* lex(text: string): Generator<Token | Directive> {
  let directive: Directive | undefined;
  let startsLine = true;
  for (let at = 0; at < text.length; ) {
    const character = text.charAt(at);
    if (character === "\n") {
      if (directive) yield directive;
      [directive, startsLine] = [undefined, true];
      at++;
    } else if (character <= " ") at++;
    else if (character === "\\" && text[at + 1] === "\n") at += 2;
    else if (character === "#" && startsLine) {
      directive = { kind: "directive", name: "", parts: [], start: at, end: ++at };
      startsLine = false;
    } else {
      const token = tokenAt(text, at, startsLine);
      at = token.end;
      startsLine &&= token.kind === "comment";
      if (directive) {
        directive.name ||= token.text;
        directive.parts.push(token);
        directive.end = at;
      } else yield token;
    }
  }
  if (directive) yield directive;
}

function tokenAt(text: string, start: number, startsLine: boolean): Token {
  const character = text.charAt(start);
  let kind: Token["kind"] = "sign";
  let end = matchEnd(WORD, text, start);
  if (character >= "0" && character <= "9") [kind, end] = ["number", matchEnd(NUMBER, text, start)];
  else if (end > start) {
    const isPrefix = (text[end] === '"' || text[end] === "'") && LITERAL_PREFIX.test(text.slice(start, end));
    kind = isPrefix ? "literal" : "word";
    if (isPrefix) end = text[end - 1] === "R" ? endOfRaw(text, end) : endOfQuoted(text, end);
  } else if (character === '"' || character === "'") [kind, end] = ["literal", endOfQuoted(text, start)];
  else if (text.startsWith("/*", start)) [kind, end] = ["comment", after(text, "*/", start + 2)];
  else if (text.startsWith("//", start)) [kind, end] = ["comment", endOfLine(text, start)];
  else end = Math.max(start + 1, matchEnd(SIGN, text, start));
  const isOpaque = kind === "comment" || kind === "literal";
  return { kind, text: isOpaque ? "" : text.slice(start, end), start, end, startsLine };
}

/** A quote that is never closed ends with its line. */
function endOfQuoted(text: string, start: number): number {
  let at = start + 1;
  for (; at < text.length && text[at] !== "\n"; at += text[at] === "\\" ? 2 : 1) {
    if (text[at] === text[start]) return at + 1;
  }
  return Math.min(at, text.length);
}

function endOfRaw(text: string, quote: number): number {
  const content = matchEnd(RAW_OPENING, text, quote);
  if (content < 0) return endOfQuoted(text, quote);
  return after(text, `)${text.slice(quote + 1, content - 1)}"`, content);
}

function endOfLine(text: string, start: number): number {
  let end = text.indexOf("\n", start);
  while (end >= 0 && text[end - 1] === "\\") end = text.indexOf("\n", end + 1);
  return end < 0 ? text.length : end;
}

function after(text: string, closing: string, from: number): number {
  const at = text.indexOf(closing, from);
  return at < 0 ? text.length : at + closing.length;
}
