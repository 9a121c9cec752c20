import type { Span } from "../spans.js";

/** A string, a symbol or a concatenation. */
export interface Text extends Span {
  kind: "text";
  parts: (string | Expression)[];
}

/** A list, an object or a hash. */
export interface List extends Span {
  kind: "list";
  items(): Item[];
}

/** Names and calls, as in `a.b(c).d`. */
export interface Chain extends Span {
  kind: "chain";
  last: Call;
}

export interface Lambda extends Span {
  kind: "function";
  /** The offset after the arrow, if the function has one. */
  bodyStart?: number;
}

/** As much of an expression as the rules for frameworks need, in any language. */
export type Expression = Text | List | Chain | Lambda | (Span & { kind: "other" });

/** An argument, or an element of a list. */
export interface Item {
  key?: Expression;
  /** The key, if it is a name or a plain string. */
  name?: string;
  value: Expression;
}

/**
 * Selects an argument by name, or by its position among the unnamed arguments. A negative
 * position counts from the end.
 */
export type Selector = number | string;

/** One name of a chain, with its arguments if it has any. */
export class Call implements Span {
  end: number;
  readonly root: Call;
  /** The number of names before this name in its chain. */
  readonly depth: number;
  next: Call | undefined;
  /** The span of the arguments, without their brackets. */
  inside: Span | undefined;
  /** A block that follows, as in Ruby and Kotlin. */
  block: Span | undefined;
  typeArguments: string | undefined;
  #args: Item[] | undefined;

  constructor(
    readonly name: string,
    readonly start: number,
    readonly receiver: Call | undefined,
    private readonly readItems: (span: Span) => Item[],
  ) {
    this.end = start + name.length;
    this.root = receiver?.root ?? this;
    this.depth = (receiver?.depth ?? -1) + 1;
    if (receiver) receiver.next = this;
  }

  get args(): Item[] {
    this.#args ??= this.inside ? this.readItems(this.inside) : [];
    return this.#args;
  }

  /** The arguments that have no name. */
  get values(): Expression[] {
    return this.args.flatMap(({ key, value }) => (key ? [] : value));
  }

  /** The last few names before this name, as in `this.http`. */
  get owner(): string {
    const names: string[] = [];
    for (let link = this.receiver; link && names.length < 6; link = link.receiver) names.unshift(link.name);
    return names.join(".");
  }

  /** Returns the first of these arguments that is present. A name is also looked for in an options object. */
  arg(...selectors: readonly Selector[]): Expression | undefined {
    for (const selector of selectors) {
      const found =
        typeof selector === "number"
          ? this.values.at(selector)
          : [...this.args, ...this.values.flatMap(itemsOf)].find(({ name }) => name === selector)?.value;
      if (found) return found;
    }
    return undefined;
  }

  /** Finds the nearest matching call among the few before or after this call in its chain. */
  find(direction: "receiver" | "next", name: RegExp): Call | undefined {
    let link = this[direction];
    for (let left = 8; link && left > 0; left--, link = link[direction])
      if (name.test(link.name)) return link;
    return undefined;
  }
}

export function itemsOf(expression: Expression | undefined): Item[] {
  return expression?.kind === "list" ? expression.items() : [];
}

/** Returns a list's values, or any other expression as a list of one. */
export function elementsOf(expression: Expression | undefined): Expression[] {
  if (expression?.kind === "list") return expression.items().map(({ value }) => value);
  return expression ? [expression] : [];
}

export function lastCallOf(expression: Expression | undefined): Call | undefined {
  return expression?.kind === "chain" ? expression.last : undefined;
}

/** A string or a symbol with nothing computed in it. */
export function literalOf(expression: Expression | undefined): string | undefined {
  const isPlain = expression?.kind === "text" && expression.parts.every((part) => typeof part === "string");
  return isPlain ? expression.parts.join("") : undefined;
}

/** These members merely refer to their owner. */
const PASSING = /^(?:as_view|as_asgi|bind|class|urls|routes|Routes|middleware|router)$/;

/** Returns `Shop` for `Shop.as_view()` or `Shop::class`. */
export function subjectOf(last: Call | undefined): Call | undefined {
  return last?.receiver && PASSING.test(last.name) ? last.receiver : last;
}
