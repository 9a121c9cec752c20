import { getOrCreate } from "../../core/collections.js";
import { lowerBound } from "../../core/numbers.js";
import { isCallable, isTypeWithMembers } from "../../core/outline.js";
import { BARE, BASE, SELF, type Term, UNKNOWN } from "../../core/uses.js";
import type { Layout } from "../layout.js";
import { matchEnd, type Span } from "../spans.js";
import { type Binding, Locals } from "./locals.js";
import type { Syntax } from "./syntax.js";
import type { Word } from "./words.js";

/** How far one variable may be traced through others that are declared later. */
const MAX_DEPTH = 40;

/** Turns a text's words into terms. A local variable is replaced by the term for its value. */
export class Terms {
  /** By name and then by `keyOf`, the terms that this text has added to the list. */
  readonly #ids = new Map<string, Map<number | string, number>>();
  readonly #starts: number[];
  readonly #declarations = new Map<number, Binding>();
  readonly #locals: Locals;
  /** Attributes that are declared through the instance, by owner and name. */
  readonly #fields = new Map<string, Binding>();
  /** The owners of the words that are looked up outside their enclosing symbol, by offset. */
  readonly #outerOwners = new Map<number, string | undefined>();

  constructor(
    private readonly text: string,
    /** In source order. */
    private readonly words: readonly Word[],
    private readonly layout: Layout,
    private readonly syntax: Syntax,
    /** The list may start with the terms of the file's earlier sections. */
    readonly list: Term[],
  ) {
    this.#starts = words.map(({ start }) => start);
    this.#locals = new Locals(layout, syntax.hoists);
  }

  declare(binding: Binding): void {
    const name = this.text.slice(binding.name.start, binding.name.end);
    this.#declarations.set(binding.name.start, binding);
    if (binding.role === "field") {
      const key = `${this.#ownerAt(binding.name.start)} ${name}`;
      if (!this.#fields.get(key)?.source) this.#fields.set(key, binding);
    }
    // A constructor's parameter can be a field too, but `self.x = …` declares no `x`.
    if (this.#findWord(binding.name.start)?.receiver === undefined) this.#locals.add(name, binding);
  }

  /** Treats the word at an offset as a member of a type, like `Total` in `Line{Total: 1}`. */
  makeMember(offset: number, type: Span): void {
    const word = this.#findWord(offset);
    if (word) word.receiver = this.headOf(type);
  }

  /**
   * Makes the type at the start of a span resolve outside the enclosing class, so that
   * nested types do not hide it.
   */
  lookOutside({ start }: Span): void {
    const inner = this.layout.symbols.at(start)?.symbol;
    if (inner && isTypeWithMembers(inner.kind))
      this.#outerOwners.set(matchEnd(this.syntax.lead, this.text, start), inner.parent);
  }

  /** Returns the term that a word refers to, unless the word is local. Words must come in source order. */
  mentionOf(word: Word): number | undefined {
    const term = this.#termOf(word, 0);
    // Caching the value now keeps a long chain from being followed back from its end.
    this.#valueOf(word, 0);
    return term;
  }

  /** Returns the term for each field's value, where that is known. */
  fields(): [name: string, term: number][] {
    return Array.from(this.#fields, ([key, { source }]): [string, number] => [
      key.replace(" ", "."),
      this.valueIn(source),
    ]).filter(([, term]) => term !== UNKNOWN);
  }

  /** Returns the last word of the chain that starts a type or a value. */
  headOf({ start, end }: Span): Word | undefined {
    let word = this.#findWord(matchEnd(this.syntax.lead, this.text, start));
    while (word?.member && word.member.start < end) word = word.member;
    return word && word.start < end ? word : undefined;
  }

  valueIn(span: Span | undefined, depth = 0): number {
    const word = span && this.headOf(span);
    return word ? this.#valueOf(word, depth + 1) : UNKNOWN;
  }

  /** Returns the term for a member that is named only in a string. */
  member(receiver: number, name: string): number {
    return this.#intern(name, receiver);
  }

  /** Returns the term for the instance whose code contains an offset. */
  selfAt(offset: number): number {
    return this.#intern("", SELF, this.#ownerAt(offset));
  }

  /** Returns the local variable or parameter that a name refers to at an offset. */
  localAt(name: string, offset: number): Binding | undefined {
    return this.#locals.find(name, offset);
  }

  /** Whether a local variable is declared at an offset. */
  isLocal(offset: number): boolean {
    return this.#declarations.get(offset)?.role === "local";
  }

  #findWord(offset: number): Word | undefined {
    const count = lowerBound(this.#starts, offset + 1);
    return count > 0 && this.#starts[count - 1] === offset ? this.words[count - 1] : undefined;
  }

  #localOf(word: Word): Pick<Binding, "source"> | null {
    if (word.local === undefined) word.local = this.#locals.find(word.name, word.start) ?? null;
    return word.local;
  }

  #termOf(word: Word, depth: number): number | undefined {
    const { name, start, receiver, arity } = word;
    if (receiver === null) return this.#intern(name, UNKNOWN);
    if (receiver) return this.#intern(name, this.#valueOf(receiver, depth + 1));
    if (this.#selfReceiver(name) !== undefined || this.#localOf(word)) return undefined;
    return this.#intern(name, BARE, this.#ownerAt(start), arity);
  }

  /** Returns the term in which the word's members are looked up. */
  #valueOf(word: Word, depth: number): number {
    const known = word.value;
    if (known !== undefined || depth > MAX_DEPTH) return known ?? UNKNOWN;
    // The placeholder stops the recursion when a variable is computed from itself.
    word.value = UNKNOWN;
    word.value = this.#evaluate(word, depth);
    return word.value;
  }

  #evaluate(word: Word, depth: number): number {
    const { name, start, receiver } = word;
    if (word.yields) return this.valueIn(word.yields, depth);
    if (receiver === undefined) {
      const self = this.#selfReceiver(name);
      if (self !== undefined) return this.#intern("", self, this.#ownerAt(start));
      // The word can be a declaration itself, as in Go's `func open() (file *File)`.
      const declared = this.#declarations.get(start);
      if (declared) return this.valueIn(declared.source, depth);
      return this.#termOf(word, depth) ?? this.valueIn(this.#localOf(word)?.source, depth);
    }
    if (receiver && this.syntax.passing.includes(name)) return this.#valueOf(receiver, depth + 1);
    const isOfSelf =
      receiver && receiver.receiver === undefined && this.#selfReceiver(receiver.name) === SELF;
    const field = isOfSelf ? this.#fields.get(`${this.#ownerAt(start)} ${name}`) : undefined;
    const held = this.valueIn(field?.source, depth);
    return held === UNKNOWN ? (this.#termOf(word, depth) ?? UNKNOWN) : held;
  }

  #selfReceiver(name: string): number | undefined {
    if (this.syntax.self.includes(name)) return SELF;
    return this.syntax.base.includes(name) ? BASE : undefined;
  }

  #ownerAt(offset: number): string | undefined {
    if (this.#outerOwners.has(offset)) return this.#outerOwners.get(offset);
    const inner = this.layout.symbols.at(offset);
    if (!inner) return undefined;
    if (this.layout.factories.has(inner.index)) return inner.owner;
    const { kind, parent } = inner.symbol;
    return isCallable(kind) || kind === "property" || kind === "variable" || kind === "macro"
      ? parent
      : inner.owner;
  }

  #intern(name: string, receiver: number, owner?: string, arity?: number): number {
    const namesakes = this.#ids.get(name) ?? getOrCreate(this.#ids, name, () => new Map());
    const key = keyOf(receiver, owner, arity);
    const known = namesakes.get(key);
    if (known !== undefined) return known;
    namesakes.set(key, this.list.length);
    if (arity !== undefined) return this.list.push([name, receiver, owner ?? "", arity]) - 1;
    return this.list.push(owner === undefined ? [name, receiver] : [name, receiver, owner]) - 1;
  }
}

/** Tells apart the terms of one name. Nearly all get a key that need not be put together. */
function keyOf(receiver: number, owner: string | undefined, arity: number | undefined): number | string {
  if (arity === undefined && !owner) return receiver;
  return arity === undefined && receiver === BARE
    ? (owner as string)
    : `\0${receiver} ${owner ?? ""} ${arity ?? ""}`;
}
