import { countLeading, getOrCreate } from "../../core/collections.js";
import { isCallable } from "../../core/outline.js";
import { matchEnd } from "../spans.js";
import { type Call, type Expression, lastCallOf, literalOf } from "./call.js";
import type { ScannedFile } from "./scanned-file.js";

/** A name that is given a value, by an assignment or as an object's key. */
interface Declaration {
  name: string;
  start: number;
  valueStart: number;
  isKey: boolean;
}

const DECLARATION =
  /(?<![\w$])([\w$]+)(?:(?: ?: ?[\w&'][\w&' .<>[\]|?]{0,40}?| string)? *(:?=)(?![=>~])|:(?!:))/g;
const SELF = /^(?:\$?this|self|cls|static)$/;
/** Functions that build a URL from their first argument. */
const URL_MAKER = /url|uri|endpoint|^(?:api)?(?:path|route)$|^create$/i;
const FORMATTER = /^(?:format|sprintf)$/i;
/** A name from another file is looked up only if it looks like the name of a path. */
const PATH_NAME = /url|uri|route|path|endpoint|api|prefix|base/i;
const MAX_DEPTH = 6;
const MAX_LENGTH = 300;

/** Evaluates string expressions, following the file's variables and constants. */
export class Values {
  #index: { byName: Map<string, Declaration[]>; byValue: Map<number, Declaration> } | undefined;
  readonly #texts = new Map<number, string | undefined>();

  constructor(private readonly file: ScannedFile) {}

  /**
   * Returns the string with `{=name}` for each unknown part, or undefined if the expression is not a string.
   */
  text(expression: Expression | undefined, depth = 0): string | undefined {
    if (expression === undefined || depth > MAX_DEPTH) return undefined;
    if (expression.kind === "chain") return this.#textOfName(expression.last, depth);
    if (expression.kind !== "text") return undefined;
    const parts = expression.parts.map((part) =>
      typeof part === "string"
        ? part
        : (this.text(part, depth + 1) ?? `{=${lastCallOf(part)?.name.match(/\w+/)?.[0] ?? ""}}`),
    );
    return parts.join("").slice(0, MAX_LENGTH);
  }

  /** Returns the string only if it is fully known. */
  word(expression: Expression | undefined): string | undefined {
    const text = literalOf(expression) ?? this.text(expression);
    return text && !text.includes("{") ? text : undefined;
  }

  /**
   * Returns an event's possible keys: its name, and the name of the constant that holds
   * it, which any file may define.
   */
  keys(expression: Expression | undefined): string[] {
    const [word, last] = [this.word(expression), lastCallOf(expression)];
    const isConstant =
      last &&
      !last.inside &&
      (last.receiver || this.file.language === "go" ? /^[A-Z]/ : /^[A-Z][A-Z\d_]+$/).test(last.name);
    if (!isConstant) return word === undefined ? [] : [word];
    const owner = SELF.test(last.receiver?.name ?? "")
      ? this.file.typeAround(last.start)?.symbol.name
      : last.receiver?.name;
    // A name of one word, such as `CREATED`, says little without its owner's.
    const key = /[a-z][A-Z]|_/.test(last.name) ? `=${last.name}` : `=${owner}.${last.name}`;
    return word === undefined ? [key] : [word, key];
  }

  /** The expression that a variable, a field or a constant of this file is set to. */
  valueOf(name: Call): Expression | undefined {
    const { file } = this;
    const { root } = name;
    const local = file.terms.localAt(root.name, root.start);
    const all = this.#declarations().byName.get(plainName(name.name)) ?? [];
    const isOwn = SELF.test(root.name) ? name.receiver === root : !name.receiver;
    let found: Declaration | undefined;
    if (local && !name.receiver) {
      const countBefore = (offset: number): number => countLeading(all, ({ start }) => start < offset);
      const assigned = all
        .slice(countBefore(local.name.start), countBefore(name.start))
        .filter(({ isKey }) => !isKey);
      found = assigned.at(-1);
      // A word that is assigned several times depends on a condition, so it is unknown.
      if (
        found &&
        assigned.length > 1 &&
        /^\w+$/.test(literalOf(file.expressions.read(found.valueStart)) ?? "")
      )
        return undefined;
    } else if (isOwn) {
      const assigned = all.filter(
        ({ isKey, start }) => !isKey && (name.receiver || !file.terms.isLocal(start)),
      );
      found = assigned.findLast(({ start }) => start < name.start) ?? assigned[0];
    } else {
      const owner = local ? this.valueOf(root) : file.symbolNamed(root.name);
      found = owner && all.find(({ start }) => start > owner.start && start < owner.end);
    }
    return found && file.expressions.read(found.valueStart);
  }

  /** Finds the name to which the expression at `start` is assigned. */
  nameAssigned(start: number): Declaration | undefined {
    const { source } = this.file;
    const end = source.skipBack(start);
    const value = /\b(?:new|await)$/.exec(source.text.slice(Math.max(0, end - 6), end));
    const found = this.#declarations().byValue.get(value ? source.skipBack(end - value[0].length) : end);
    return found?.isKey ? undefined : found;
  }

  #textOfName(last: Call, depth: number): string | undefined {
    if (this.#texts.has(last.start)) return this.#texts.get(last.start);
    // The placeholder stops the recursion if a variable is computed from itself.
    this.#texts.set(last.start, undefined);
    const text =
      this.#madeBy(last, depth) ?? this.text(this.#resultOf(last), depth + 1) ?? this.#foreign(last);
    this.#texts.set(last.start, text);
    return text;
  }

  #madeBy(call: Call, depth: number): string | undefined {
    const isFormat = FORMATTER.test(call.name);
    if (!call.inside || !(isFormat || URL_MAKER.test(call.name))) return undefined;
    const [first, ...rest] = call.values;
    const text = this.text(first, depth + 1);
    if (!text?.includes("/")) return undefined;
    if (isFormat) return text.replace(/%[sdv]|\{\d?\}/g, () => this.text(rest.shift(), depth + 1) ?? "{=}");
    return text.startsWith("/") ? `{=}${text}` : text;
  }

  /** Returns a name's value or, for a function of one expression, its result. */
  #resultOf(name: Call): Expression | undefined {
    const { expressions, source } = this.file;
    const value = this.valueOf(name);
    if (!name.inside) return value;
    if (value?.kind === "function")
      return value.bodyStart === undefined ? undefined : expressions.read(value.bodyStart);
    const isOwn = !name.receiver || (SELF.test(name.root.name) && name.receiver === name.root);
    const callee = isOwn && PATH_NAME.test(name.name) ? this.file.symbolNamed(name.name) : undefined;
    if (!callee || !isCallable(callee.symbol.kind) || callee.end - callee.start > MAX_LENGTH)
      return undefined;
    const returned = source.slice(callee).search(/\breturn\b/);
    return returned < 0
      ? undefined
      : expressions.read(matchEnd(/return/y, source.text, callee.start + returned));
  }

  #foreign(last: Call): string | undefined {
    const { root } = last;
    if (SELF.test(root.name) || this.file.terms.localAt(root.name, root.start)) return undefined;
    const term = PATH_NAME.test(`${last.owner}.${last.name}`) ? this.file.termOf(last) : undefined;
    return term === undefined ? undefined : `{#${term}}`;
  }

  #declarations(): { byName: Map<string, Declaration[]>; byValue: Map<number, Declaration> } {
    if (this.#index) return this.#index;
    this.#index = { byName: new Map(), byValue: new Map() };
    for (const { 0: whole, 1: name = "", 2: operator, index: start } of this.file.text.matchAll(
      DECLARATION,
    )) {
      const declaration = { name, start, valueStart: start + whole.length, isKey: operator === undefined };
      getOrCreate(this.#index.byName, plainName(name), () => []).push(declaration);
      this.#index.byValue.set(declaration.valueStart, declaration);
    }
    return this.#index;
  }
}

/** A field's sigil is written in some places and not in others. */
function plainName(name: string): string {
  return name.replace(/^[@$]/, "");
}
