import type { Code } from "./code.js";
import { simplifyList } from "./declarators.js";
import { flatten } from "./expressions.js";
import { isSpecifier, plainness, readUnit } from "./units.js";

const CONDITIONS = new Set(["if", "while", "switch", "for"]);
const LEADS = new Set(["else", "do", "try"]);
/** Qt's `emit changed(x);` would read as a declaration. */
const ACTIONS = new Set(
  "return throw delete new emit Q_EMIT co_return co_yield co_await asm __asm __asm__".split(" "),
);

/** Simplifies the declaration at an index, and returns the index after it. */
type Declare = (from: number, to: number) => number;

/** Reduces a function's body to its blocks, branches and local declarations. */
export class Bodies {
  constructor(
    private readonly code: Code,
    private readonly declare: Declare,
  ) {}

  block(open: number): void {
    const { code } = this;
    const wasInBody = code.isInBody;
    const close = code.after(open) - 1;
    code.isInBody = true;
    for (let at = open + 1; at < close; ) at = this.#statement(at, close);
    code.isInBody = wasInBody;
  }

  expression(from: number, to: number): void {
    flatten(this.code, from, to, (body) => this.block(body));
  }

  #statement(at: number, to: number): number {
    const { code } = this;
    const word = code.text(at);
    if (code.opens(at, "{")) this.block(at);
    if (word === "{" || word === ";" || LEADS.has(word)) return code.after(at);
    if (word === "if" && code.isWord(at + 1) && code.opens(at + 2, "(")) {
      code.hide(at + 1, at + 2);
      return this.#condition(at + 2, false);
    }
    if (CONDITIONS.has(word) && code.opens(at + 1, "(")) return this.#condition(at + 1, word === "for");
    if (word === "catch" && code.isCpp && code.opens(at + 1, "(")) {
      simplifyList(code, at + 1);
      return code.after(at + 1);
    }
    if (word === "case") {
      const colon = code.find(":;", at, to);
      code.hide(at + 1, colon);
      code.masked.write(code.token(colon - 1).end - 1, "0");
      return colon + 1;
    }
    if (code.isWord(at) && (word === "goto" || code.text(at + 1) === ":")) {
      code.erase(at, at + 2);
      return at + 2;
    }
    const end = this.#endOfMacro(at, to);
    if (end === undefined)
      return this.#isDeclaration(at, ";=,([{") ? this.declare(at, to) : this.#action(at, to);
    code.hide(at, end);
    if (code.text(end) !== "{") code.mark(at, ";");
    return end;
  }

  #action(from: number, to: number): number {
    const { code } = this;
    const end = code.find(";", from, to);
    // An empty statement is needed only where a branch would otherwise have none.
    if (!code.isPlain(from, end)) this.expression(from, end);
    else code.hide(from, end < to && code.isOneOf(from - 1, ";{") ? end + 1 : end);
    if (end === to) code.masked.write(code.token(end - 1).end - 1, ";");
    return end + 1;
  }

  /**
   * Finds the end of a macro that heads a block, as in `for_each(item, list) {`, or that needs no semicolon.
   */
  #endOfMacro(at: number, to: number): number | undefined {
    const { code } = this;
    const word = code.text(at);
    if (!code.isWord(at) || ACTIONS.has(word) || isSpecifier(code, at)) return undefined;
    const hasCall = code.opens(at + 1, "(");
    const end = hasCall ? code.after(at + 1) : at + 1;
    if (!hasCall && plainness(word) === 2) return undefined;
    const next = code.text(end);
    const isLoop = hasCall && !/typeof|decltype/.test(word) && plainness(word) === 2;
    const startsStatement = CONDITIONS.has(next) || LEADS.has(next) || code.token(end).startsLine || isLoop;
    return end === to || next === "{" || (code.isWord(end) && startsStatement) ? end : undefined;
  }

  #condition(open: number, isFor: boolean): number {
    const { code } = this;
    const close = code.after(open) - 1;
    let from = open + 1;
    if (this.#isDeclaration(from, isFor ? "=:;,({" : "={")) from = this.declare(from, close);
    while (from < close) {
      const to = code.find(";", from, close);
      this.expression(from, to);
      from = to + 1;
    }
    return close + 1;
  }

  /** Whether a type and a name start here, followed by one of these signs. */
  #isDeclaration(from: number, followers: string): boolean {
    const { code } = this;
    if (ACTIONS.has(code.text(from))) return false;
    // A cast, as in `unsigned(id) < size`.
    if (isSpecifier(code, from) && code.text(from + 1) === "(") return code.text(from + 2) === "*";
    if (isSpecifier(code, from) || (code.isCpp && code.text(from) === "using")) return true;
    if (!code.isWord(from) && code.text(from) !== "::") return false;
    const type = readUnit(code, from);
    if (type.role === "name" && type.call && plainness(type.word) === 2 && !/typeof|decltype/.test(type.word))
      return false;
    let at = type.to;
    while (code.isOneOf(at, "*&") || code.text(at) === "&&") at++;
    return (
      code.isWord(at) &&
      (code.isOneOf(at + 1, followers) || (at === type.to && code.isWord(at + 1)) || isSpecifier(code, at))
    );
  }
}
