import { matchEnd, type Span } from "../spans.js";
import { Call, type Expression, type Item, lastCallOf, literalOf } from "./call.js";
import type { Source } from "./source.js";
import { readString } from "./strings.js";

const NAME = /[\w$\\\u00c0-\uffff]+/y;
const NAME_CHARACTER = /[\w$\\\u00c0-\uffff]/;
const RUBY_NAME = /@{0,2}[\w\u00c0-\uffff]+(?:[?!](?!=))?/y;
const SYMBOL = /:\w+[?!]?/y;
const WORD_LIST = /%[iw][[(]([^\])]{0,400})[\])]/y;
const LEAD = /(?:(?:new|await|mut)\s+|&){0,3}/y;
const TYPE_ARGUMENTS = /(?:::)?<[\w\s.,:'"|&<>[\]{}?*]{1,200}?>(?=\()/y;
const FUNCTION = /(?:(?:async|static|move)\s+)?(?:function\b|(?:func|fn|delegate)\s*\(|lambda\b|\||->)/y;
const PARAMETER = /(?:async\b\s*)?(?:[\w$]+|(?=\())/y;
const ARROW = /\s*(?::[^=;\n]{1,100})?=>\s*/y;
const JAVA_ARROW = /\s*->\s*/y;
/** In Ruby and Elixir, these match the start and the end of a call's arguments without parentheses. */
const BARE_ARGUMENTS =
  / +(?=["'\w@[~]|:[\w"]|%[iw]|->)(?!(?:do|if|unless|and|or|then|end|rescue|while|in)\b)/y;
const END_OF_BARE_ARGUMENTS = /[)\]};]| (?:do|if|unless|and|or)\b(?!:)/y;
const DO = /\s*do\b(?!:)/y;
const MAX_BARE_ARGUMENTS = 600;
const MAX_NESTING = 30;

/**
 * Parses calls and their arguments from the text. This costs far less than a query,
 * and works for every language.
 */
export class Expressions {
  readonly #calls = new Map<number, Call>();
  readonly #text: string;
  readonly #hasBareCalls: boolean;
  /** Whether `=>` follows a key. Elsewhere it follows a function's parameters. */
  readonly #hasRockets: boolean;
  readonly #accessor: RegExp;
  readonly #concatenation: RegExp;
  #depth = 0;

  constructor(
    readonly source: Source,
    private readonly language: string,
  ) {
    this.#text = source.text;
    this.#hasBareCalls = language === "ruby" || language === "elixir";
    this.#hasRockets = this.#hasBareCalls || language === "php";
    this.#accessor = language === "php" ? /\??->|::/y : /[?!&]?\.(?!\.)|::|(?<=\w)->(?=\w)/y;
    this.#concatenation = language === "php" ? /\.(?!=)/y : /\+(?![+=])|<>/y;
  }

  /** Returns the call whose name starts at an offset, linked into its whole chain. */
  callAt(start: number): Call | undefined {
    if (!this.#calls.has(start)) this.#chainAt(this.#chainStart(start));
    if (!this.#calls.has(start)) this.#chainAt(start);
    return this.#calls.get(start);
  }

  /** Returns the call whose arguments contain an offset. */
  callAround(offset: number): Call | undefined {
    const opener = this.source.openerAround(offset);
    const start = opener !== undefined && this.#text[opener] === "(" ? this.#nameBefore(opener) : undefined;
    return start === undefined ? undefined : this.callAt(start);
  }

  /** Parses the expression that starts at an offset. A function is assumed to extend to `limit`. */
  read(from: number, limit = this.#text.length): Expression {
    const { source } = this;
    const start = source.skip(from);
    if (this.#depth >= MAX_NESTING) return { kind: "other", start, end: start };
    this.#depth++;
    const operands = [this.#operandAt(start, limit)];
    let { end } = operands[0] as Expression;
    for (;;) {
      const next = end < limit ? matchEnd(this.#concatenation, this.#text, source.skip(end)) : -1;
      if (next < 0) break;
      operands.push(this.#operandAt(source.skip(next), limit));
      ({ end } = operands.at(-1) as Expression);
    }
    this.#depth--;
    if (end < limit && /[?|]/.test(this.#text[source.skip(end)] ?? "")) return { kind: "other", start, end };
    return operands.length > 1 ? { kind: "text", start, end, parts: operands } : (operands[0] as Expression);
  }

  readonly #itemsIn = ({ start, end }: Span): Item[] => {
    const { source } = this;
    const items: Item[] = [];
    for (let from = source.skip(start); from < end; ) {
      let to = from;
      while (to < end && this.#text[to] !== ",") to = source.after(to);
      items.push(this.#itemIn(from, source.skipBack(Math.min(to, end))));
      from = source.skip(to + 1);
    }
    return items;
  };

  #itemIn(start: number, end: number): Item {
    const first = this.read(start, end);
    const at = this.source.skip(first.end);
    const valueStart = at < end ? matchEnd(/=>|:(?!:)|=(?!=)/y, this.#text, at) : -1;
    if (valueStart < 0) return { value: first };
    return {
      key: first,
      name: literalOf(first) ?? lastCallOf(first)?.name,
      value: this.read(valueStart, end),
    };
  }

  #operandAt(start: number, limit: number): Expression {
    const [text, { source }] = [this.#text, this];
    const found =
      readString(source, this.language, start, (from, to) => this.#interpolated(from, to)) ??
      this.#functionAt(start, limit) ??
      (this.#hasBareCalls ? this.#symbolsAt(start) : undefined);
    if (found) return found;
    const inside = { start: start + 1, end: source.after(start) - 1 };
    const span = { start, end: inside.end + 1 };
    if (text[start] === "[" || text[start] === "{")
      return { kind: "list", ...span, items: () => this.#itemsIn(inside) };
    if (text[start] === "(") return { ...this.read(inside.start, inside.end), ...span };
    const last = this.#chainAt(matchEnd(LEAD, text, start));
    return last ? { kind: "chain", start, end: last.end, last } : { kind: "other", ...span };
  }

  #interpolated(start: number, end: number): Expression {
    const value = this.read(start, end);
    return value.end <= end ? value : { kind: "other", start, end };
  }

  #functionAt(start: number, end: number): Expression | undefined {
    const text = this.#text;
    if (matchEnd(FUNCTION, text, start) >= 0) return { kind: "function", start, end };
    let head = start;
    while (this.language === "csharp" && text[head] === "[") head = this.source.skip(this.source.after(head));
    const at = this.#hasRockets ? -1 : matchEnd(PARAMETER, text, head);
    if (at < 0) return undefined;
    const isListed = text[at] === "(" && (at === head || text.startsWith("async", head));
    if (!isListed && text[at] === ":") return undefined;
    const arrow = this.language === "java" ? JAVA_ARROW : ARROW;
    const bodyStart = matchEnd(arrow, text, isListed ? this.source.after(at) : at);
    return bodyStart < 0 ? undefined : { kind: "function", start, end, bodyStart };
  }

  #symbolsAt(start: number): Expression | undefined {
    const textOf = (word: string, end: number): Expression => ({ kind: "text", start, end, parts: [word] });
    const symbolEnd = matchEnd(SYMBOL, this.#text, start);
    if (symbolEnd >= 0) return textOf(this.#text.slice(start + 1, symbolEnd), symbolEnd);
    const end = matchEnd(WORD_LIST, this.#text, start);
    if (end < 0) return undefined;
    const words = this.#text.slice(start + 3, end - 1).match(/\S+/g) ?? [];
    return { kind: "list", start, end, items: () => words.map((word) => ({ value: textOf(word, end) })) };
  }

  /** Parses a chain from its first name, and returns its last call. */
  #chainAt(start: number): Call | undefined {
    const [text, { source }] = [this.#text, this];
    let last: Call | undefined;
    for (let at = start; at >= 0; ) {
      const end = matchEnd(this.#hasBareCalls ? RUBY_NAME : NAME, text, at);
      if (end < 0) break;
      last = this.#calls.get(at) ?? this.#readCall(new Call(text.slice(at, end), at, last, this.#itemsIn));
      const next = matchEnd(this.#accessor, text, source.skip(last.end));
      at = next < 0 ? -1 : source.skip(next);
    }
    return last;
  }

  #readCall(call: Call): Call {
    const [text, { source }] = [this.#text, this];
    this.#calls.set(call.start, call);
    let at = Math.max(call.end, matchEnd(TYPE_ARGUMENTS, text, call.end));
    if (at > call.end) call.typeArguments = text.slice(text.indexOf("<", call.end) + 1, at - 1);
    const opener = matchEnd(this.#hasBareCalls ? /\(/y : / ?\(|![([]/y, text, at) - 1;
    if (opener >= 0) {
      at = source.after(opener);
      call.inside = { start: opener + 1, end: at - 1 };
    } else if (this.#hasBareCalls && matchEnd(BARE_ARGUMENTS, text, at) >= 0) {
      call.inside = { start: at, end: this.#endOfBareArguments(at) };
      at = call.inside.end;
    }
    while (text[at] === "[" || text[at] === "(") at = source.after(at);
    const brace =
      this.language === "kotlin" || this.language === "ruby" ? matchEnd(/ ?\{/y, text, at) - 1 : -1;
    if (brace >= 0) call.block = { start: brace, end: source.after(brace) };
    else if (this.#hasBareCalls && matchEnd(DO, text, at) >= 0)
      call.block = { start: at, end: Math.max(at, source.indentedAfter(call.start).end) };
    call.end = call.block?.end ?? at;
    return call;
  }

  #endOfBareArguments(start: number): number {
    const [text, { source }] = [this.#text, this];
    let at = start;
    const limit = Math.min(text.length, start + MAX_BARE_ARGUMENTS);
    for (; at < limit && matchEnd(END_OF_BARE_ARGUMENTS, text, at) < 0; at = source.after(at))
      if (text[at] === "\n" && !/[,:>]/.test(text[source.skipBack(at) - 1] ?? "")) break;
    return at;
  }

  #chainStart(start: number): number {
    const [text, { source }] = [this.#text, this];
    for (let at = start; ; ) {
      const end = source.skipBack(at);
      const accessor = [3, 2, 1].find(
        (length) => end >= length && matchEnd(this.#accessor, text, end - length) === end,
      );
      if (accessor === undefined) return at;
      let before = source.skipBack(end - accessor);
      while (text[before - 1] === ")" || text[before - 1] === "]") before = source.before(before);
      const name = this.#nameBefore(before);
      if (name === undefined) return at;
      at = name;
      if (this.#calls.has(at)) return at;
    }
  }

  /** Returns the start of the name that ends at an offset, skipping any type arguments. */
  #nameBefore(offset: number): number | undefined {
    const text = this.#text;
    let end = offset;
    for (let depth = 0; end > offset - 200 && (depth > 0 || text[end - 1] === ">"); end--)
      depth += Number(text[end - 1] === ">") - Number(text[end - 1] === "<");
    let start = end;
    while (start > 0 && NAME_CHARACTER.test(text[start - 1] as string)) start--;
    if (start === end) return undefined;
    return this.#hasBareCalls && text[start - 1] === "@" ? start - 1 : start;
  }
}
