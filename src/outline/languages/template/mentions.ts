import { countLeading, getOrCreate } from "../../../core/collections.js";
import {
  BARE,
  packSites,
  type Site,
  type Term,
  UNKNOWN,
  type Uses,
  unpackSites,
} from "../../../core/uses.js";
import type { Lines } from "../../../text/lines.js";
import type { Span } from "../../spans.js";
import { USUAL_SYNTAX } from "../../uses/syntax.js";
import { type Gap, scanWords, type Word } from "../../uses/words.js";
import type { Code } from "./code.js";
import { type Engine, pascalCase } from "./engine.js";

/**
 * Resolves a template's bare name in the script beside it: a member of a symbol, a name to link, or a local.
 */
export type Lookup = (name: string) => { memberOf: string | undefined } | "bare" | "local";

/** A tag that names a component. */
export interface Tag {
  names: readonly string[];
  start: number;
  /** The owner of the tag's term, when the script does not declare the name. */
  owner: string;
}

interface Local extends Span {
  /** The end offset of the name of the variable's type or value. */
  valueEnd: number | undefined;
}

/** The parameters of an arrow function. */
const PARAMETERS = /(?<names>\([^()]{0,200}\)|(?<![\w$'"])\$?\w{1,80})\s*=>/dg;
const NAME = /\$?[\p{L}_][\p{L}\p{N}_]*/gu;
/** How many variables of the same name are tried, latest first. */
const MAX_SHADOWED = 20;

/** Turns a template's code into terms and sites, and appends them to those of its script. */
export class TemplateMentions {
  readonly #terms: Term[];
  readonly #sites: Site[];
  readonly #ids = new Map<string, number>();
  readonly #seen = new Set<string>();
  readonly #locals = new Map<string, Local[]>();
  /** The term in which each word's members are looked up, by the word's end offset. */
  readonly #values = new Map<number, number>();

  constructor(
    private readonly lines: Lines,
    private readonly engine: Engine,
    private readonly parsed?: Uses,
    private readonly lookup: Lookup = () => "bare",
  ) {
    this.#terms = [...(parsed?.terms ?? [])];
    this.#sites = unpackSites(parsed?.sites ?? []);
  }

  get uses(): Uses {
    const sites = packSites(this.#sites.sort((a, b) => a.line - b.line));
    return { types: [], supertypes: [], ...this.parsed, terms: this.#terms, sites };
  }

  addTag({ names: [first = "", ...rest], start, owner }: Tag): void {
    if (this.#localAt(first, start)) return;
    const found = this.lookup(first);
    const memberOf = typeof found === "object" ? found.memberOf : undefined;
    let term = memberOf ? this.#intern(first, this.#symbol(memberOf)) : this.#intern(first, BARE, owner);
    for (const name of rest) {
      this.#addSite(term, start, "use");
      term = this.#intern(name, term);
    }
    this.#addSite(term, start, "call");
  }

  /** `text` is the template with its comments blanked. */
  addCode(text: string, code: readonly Code[]): void {
    const { literals, syntax, keywords = "" } = this.engine;
    const gaps: Gap[] = [];
    let previous = 0;
    for (const each of code) {
      gaps.push({ start: previous, end: each.start, isBlank: false });
      this.#addLiterals(gaps, text.slice(each.start, each.end), each.start, literals);
      this.#declare(text, each);
      previous = each.end;
    }
    gaps.push({ start: previous, end: text.length, isBlank: false });
    for (const locals of this.#locals.values()) locals.sort((a, b) => a.start - b.start);
    const reserved = new Set(keywords.split(" "));
    for (const word of scanWords(text, gaps, { ...USUAL_SYNTAX, ...syntax }, (name) => reserved.has(name)))
      this.#values.set(word.start + word.name.length, this.#read(word));
  }

  #addLiterals(gaps: Gap[], source: string, offset: number, literals: RegExp): void {
    const { interpolation } = this.engine;
    for (const { 0: literal, index } of source.matchAll(literals)) {
      let start = offset + index;
      for (const { 0: whole, 1: inner = "", index: at } of interpolation
        ? literal.matchAll(interpolation)
        : []) {
        const innerStart = offset + index + at + whole.lastIndexOf(inner);
        gaps.push({ start, end: innerStart, isBlank: false });
        this.#addLiterals(gaps, inner, innerStart, literals);
        start = innerStart + inner.length;
      }
      gaps.push({ start, end: offset + index + literal.length, isBlank: false });
    }
  }

  #declare(text: string, code: Code): void {
    const { headStart, start, end, scope } = code;
    const { declarations = [], model = "", isTyped } = this.engine;
    const source = text.slice(headStart, end);
    const add = (pattern: RegExp, within: Span): void => {
      for (const { groups, indices } of source.matchAll(pattern)) {
        const [, valueEnd] = indices?.groups?.value ?? [];
        const [namesStart = 0, namesEnd = 0] = indices?.groups?.names ?? [];
        const names = (groups?.names ?? model).match(NAME) ?? [];
        const isWhole = valueEnd !== undefined && !/[{[]/.test(groups?.names ?? "");
        for (const [index, name] of names.entries()) {
          const locals = getOrCreate(this.#locals, name, () => []);
          locals.push({ start: headStart + namesStart, end: headStart + namesEnd, valueEnd: undefined });
          locals.push({
            start: within.start,
            end: within.end,
            valueEnd: isWhole && index === 0 ? headStart + valueEnd : undefined,
          });
        }
      }
    };
    for (const pattern of declarations) add(pattern, scope);
    if (isTyped && source.includes("=>")) add(PARAMETERS, { start, end });
  }

  /** Records the word's mention, and returns the term in which its members are looked up. */
  #read(word: Word): number {
    const { name, start, receiver } = word;
    if (receiver !== undefined) {
      const owner = receiver && this.#values.get(receiver.start + receiver.name.length);
      const term = this.#intern(name, owner ?? UNKNOWN);
      this.#addSite(term, start, "template");
      const getter = word.isCalled ? undefined : this.engine.getterOf?.(name);
      if (getter) this.#addSite(this.#intern(getter, owner ?? UNKNOWN), start, "template");
      return this.engine.isTyped ? term : this.#typeNamedAfter(name);
    }
    const local = this.#localAt(name, start);
    if (local) return this.#values.get(local.valueEnd ?? -1) ?? this.#typeNamedAfter(name);
    const found = this.engine.isVariable(word) ? "local" : this.lookup(name);
    if (found === "local") return this.#typeNamedAfter(name);
    const owner =
      found === "bare" ? BARE : found.memberOf === undefined ? UNKNOWN : this.#symbol(found.memberOf);
    const term = this.#intern(name, owner);
    this.#addSite(term, start, "template");
    return this.engine.isTyped || /^[A-Z]/.test(name) ? term : this.#typeNamedAfter(name);
  }

  #symbol(qualified: string): number {
    return qualified.split(".").reduce((owner, name) => this.#intern(name, owner), BARE);
  }

  #localAt(name: string, offset: number): Local | undefined {
    const locals = this.#locals.get(name) ?? [];
    const count = countLeading(locals, ({ start }) => start <= offset);
    return locals.slice(Math.max(0, count - MAX_SHADOWED), count).findLast(({ end }) => offset < end);
  }

  /** `@order_line` is most likely an `OrderLine`. The term resolves to nothing, but guesses prefer that owner. */
  #typeNamedAfter(variable: string): number {
    return this.#intern(pascalCase(variable), UNKNOWN);
  }

  #addSite(term: number, offset: number, role: Site["role"]): void {
    const line = this.lines.lineAt(offset);
    const key = `${line} ${term}`;
    if (!this.#seen.has(key)) this.#sites.push({ term, line, role });
    this.#seen.add(key);
  }

  #intern(name: string, receiver: number, owner = ""): number {
    const term: Term = owner === "" ? [name, receiver] : [name, receiver, owner];
    return getOrCreate(this.#ids, term.join(" "), () => this.#terms.push(term) - 1);
  }
}
