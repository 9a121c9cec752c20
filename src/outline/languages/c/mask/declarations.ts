import { Bodies } from "./bodies.js";
import type { Code } from "./code.js";
import { holdsValues, simplifyUnits, unwrapPointer } from "./declarators.js";
import { hideDeclaration, skipFrame } from "./frames.js";
import { type Head, readHead } from "./heads.js";
import { attachMacros, disguiseAsFunction, endOfLoneMacro, isInvocation } from "./macros.js";
import { partsOf } from "./parts.js";
import { simplifyClause, simplifyEnum, simplifyTail } from "./tails.js";
import type { Unit } from "./units.js";

/** Walks a file's declarations, and reduces each to what the parser can read. */
export class Declarations {
  /** For each token, whether a directive before it would lie between declarations. */
  readonly boundaries: Uint8Array;
  readonly #bodies: Bodies;

  constructor(private readonly code: Code) {
    this.boundaries = new Uint8Array(code.tokens.length + 1);
    this.#bodies = new Bodies(code, (from, to) => this.#declaration(from, to, undefined));
  }

  /** Simplifies a list of declarations. `owner` is the name of the class if they are members. */
  list(from: number, to: number, owner?: string): void {
    const { code } = this;
    for (let at = from; at < to; ) {
      if (code.text(at - 1) !== ">") this.boundaries[at] = 1;
      at = Math.max(at + 1, this.#declaration(at, to, owner));
    }
    this.boundaries[to] = 1;
  }

  #declaration(from: number, to: number, owner: string | undefined): number {
    const { code } = this;
    if (code.opens(from, "{")) this.#bodies.block(from);
    if (code.text(from) === ";" && owner !== undefined) code.hide(from, from + 1);
    if (code.isOneOf(from, "{};")) return code.after(from);
    const skipped =
      skipFrame(code, from, to, (open) => this.list(open + 1, code.after(open) - 1)) ??
      endOfLoneMacro(code, from, owner);
    if (skipped !== undefined) return skipped;

    // A stray token is skipped, so that it spoils nothing else.
    if (code.token(from).kind === "literal" || code.token(from).kind === "number") return from + 1;

    const head = readHead(code, from, to);
    const parts = partsOf(code, head.units, owner);
    // A bit-field without a name.
    if (!parts.name && code.text(head.end) === ":" && code.token(head.end + 1).kind === "number")
      return this.#hideUntil(from, head.end, to);
    if (isInvocation(code, head, parts)) return this.#invocation(from, head, to);
    simplifyUnits(code, head.units, parts);
    attachMacros(code, head.units, parts);
    if (owner === undefined) unwrapPointer(code, head, parts);
    if (parts.type?.body !== undefined) this.#members(parts.type, parts.type.body);
    return this.#rest(head, parts.name, to);
  }

  /** Handles a declaration made only of macros, which declares nothing visible unless it heads a body. */
  #invocation(from: number, { units, end }: Head, to: number): number {
    const { code } = this;
    const last = units.findLast(({ call }) => call);
    if (last?.call && code.opens(end, "{") && disguiseAsFunction(code, from, last.call, end)) {
      this.#bodies.block(end);
      return code.after(end);
    }
    if (code.isOneOf(end, ";=,") || code.text(end) === "->") return this.#hideUntil(from, end, to);
    // An unrecognised body is left for the parser to report.
    if (code.text(end) !== "{") code.hide(from, end);
    return Math.max(end, from + 1);
  }

  /** Hides a declaration up to the first semicolon from `end` on. */
  #hideUntil(from: number, end: number, to: number): number {
    const next = Math.min(to, this.code.find(";", end, to) + 1);
    hideDeclaration(this.code, from, next);
    return next;
  }

  #members({ from, word }: Unit, open: number): void {
    const { code } = this;
    const wasInBody = code.isInBody;
    code.isInBody = false;
    if (code.text(from) === "enum") simplifyEnum(code, open, this.#bodies);
    else this.list(open + 1, code.after(open) - 1, word);
    code.isInBody = wasInBody;
  }

  #arguments(open: number, close: number): void {
    const { code } = this;
    this.#bodies.expression(open + 1, close);
    if (!code.isInBody || close === open + 1) return;
    // The grammar cannot parse `Item& item(other)`, so the call is rewritten as an assignment.
    code.mark(open, "=");
    code.hide(close, close + 1);
  }

  /** Simplifies what follows the first declarator: a body, a value or more declarators. */
  #rest(first: Head, firstName: Unit | undefined, to: number): number {
    const { code } = this;
    let [at, name] = [first.end, firstName];
    for (;;) {
      if (name?.call && holdsValues(code, name.call)) this.#arguments(name.call, name.to - 1);
      const isFunction = name?.call !== undefined || name?.role === "group";
      if (isFunction) at = simplifyTail(code, at, to);
      if (code.opens(at, "{")) {
        if (isFunction) this.#bodies.block(at);
        else this.#bodies.expression(at + 1, code.after(at) - 1);
        at = code.after(at);
        if (isFunction) return at;
      } else if (code.isOneOf(at, "=:")) {
        const end = code.find(",;", at, to);
        if (name?.call) simplifyClause(code, at, end);
        else this.#bodies.expression(at + 1, end);
        at = end;
      }
      if (at >= to || code.text(at) !== ",") return at < to && code.text(at) === ";" ? at + 1 : at;
      const { units, end } = readHead(code, at + 1, to);
      const parts = partsOf(code, units, undefined, true);
      simplifyUnits(code, units, parts);
      [at, name] = [end, parts.name];
    }
  }
}
