import { countLeading, getOrCreate, groupBy } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import {
  type CodeSymbol,
  type Export,
  type Import,
  isTypeWithMembers,
  type Outline,
  qualifiedName,
} from "../core/outline.js";

/** All of a file's symbols that have one qualified name: overloads, or a type and a value. */
export interface Entity {
  unit: Unit;
  name: string;
  /** Indexes into the outline's symbols. */
  symbols: number[];
  /** Namesakes that replace this entity in builds for other platforms. */
  variants?: (Entity | Target)[];
}

/** All that a mention needs to know of an entity. `symbol` is the entity's first. */
export interface Target {
  path: string;
  symbol: number;
  isType: boolean;
}

/** A name that an import brings in. */
export interface Alias {
  from: Import;
  name: string;
}

/**
 * Terms by qualified name. `added` holds the supertypes that blocks give to types,
 * which may be defined elsewhere.
 */
type TermsByName = Record<"types" | "supertypes" | "added" | "fields", Map<string, number[]>>;

/** A larger file is mostly data. */
const MAX_ESTIMATED_TERMS = 4000;
/** For the maps and lists that any unit has. */
const EMPTY_WEIGHT = 8;

/** One file's outline, arranged for looking names up. */
export class Unit {
  readonly path: string;
  readonly entities = new Map<string, Entity>();
  readonly aliases = new Map<string, Alias[]>();
  /** The imports that bring in all of a module's names. */
  readonly wildcards: Import[] = [];

  #terms: TermsByName | undefined;
  #heritage: Map<number, [symbol: number, term: number][]> | undefined;
  #owned: Map<string, Entity[]> | undefined;
  #exports: Map<string, Export[]> | undefined;

  constructor(
    readonly file: CorpusFile,
    readonly outline: Outline,
  ) {
    this.path = file.path;
    for (let index = 0; index < outline.symbols.length; index++) this.#add(index);
    for (const from of outline.imports) {
      for (const { name, alias } of from.names) {
        if (name === "*" && alias === undefined) this.wildcards.push(from);
        else getOrCreate(this.aliases, alias ?? name, () => []).push({ from, name });
      }
    }
  }

  /** An estimate of the unit's symbols and terms, each of which takes a few hundred bytes. */
  get weight(): number {
    return EMPTY_WEIGHT + this.outline.symbols.length + Math.min(this.file.size >> 6, MAX_ESTIMATED_TERMS);
  }

  /**
   * Returns the terms for the value, return type or alias target of an entity or
   * of a field that is not a symbol.
   */
  typesOf({ name }: Pick<Entity, "name">): readonly number[] {
    this.#terms ??= this.#arrangeTerms();
    return this.#terms.types.get(name) ?? this.#terms.fields.get(name) ?? [];
  }

  /** Returns the terms for an entity's supertypes, including those that a block adds. */
  supertypesOf({ name }: Entity): readonly number[] {
    this.#terms ??= this.#arrangeTerms();
    const { supertypes, added } = this.#terms;
    return [...(supertypes.get(name) ?? []), ...(added.get(lastName(name)) ?? [])];
  }

  /** The terms for the supertypes that one symbol or block names. */
  supertypesAt(symbol: number): readonly number[] {
    this.#heritage ??= groupBy(this.outline.uses?.supertypes ?? [], ([subtype]) => subtype);
    return (this.#heritage.get(symbol) ?? []).map(([, term]) => term);
  }

  /** The entities of this name, whatever their owners. */
  endingIn(name: string): Entity[] {
    this.#owned ??= groupBy(
      [...this.entities.values()].filter((entity) => entity.name.includes(".")),
      (entity) => lastName(entity.name),
    );
    const [free, owned = []] = [this.entities.get(name), this.#owned.get(name)];
    return free ? [free, ...owned] : owned;
  }

  exportsNamed(name: string): Export[] {
    this.#exports ??= groupBy(this.outline.exports, (each) => each.name);
    return this.#exports.get(name) ?? [];
  }

  /** Finds the inline module around a line, such as Rust's `mod tests { … }`. */
  moduleAround(line: number): CodeSymbol | undefined {
    const { symbols } = this.outline;
    let symbol = symbols[countLeading(symbols, (each) => each.line < line) - 1];
    while (symbol && !(symbol.kind === "module" && line < symbol.endLine))
      symbol = symbols[symbol.container ?? -1];
    return symbol;
  }

  #add(index: number): void {
    const symbol = this.outline.symbols[index] as CodeSymbol;
    if (!isNameable(symbol)) return;
    const name = qualifiedName(symbol);
    const entity = this.entities.get(name);
    if (entity) entity.symbols.push(index);
    else this.entities.set(name, { unit: this, name, symbols: [index] });
  }

  /**
   * This is done lazily, because reading an outline's uses costs as much as the rest and
   * most lookups do not need them.
   */
  #arrangeTerms(): TermsByName {
    const { symbols, uses } = this.outline;
    const terms: TermsByName = {
      types: new Map(),
      supertypes: new Map(),
      added: new Map(),
      fields: new Map(),
    };
    for (const [name, term] of uses?.fields ?? []) terms.fields.set(name, [term]);
    for (const list of ["types", "supertypes"] as const) {
      for (const [index, term] of uses?.[list] ?? []) {
        const symbol = symbols[index];
        if (symbol && isNameable(symbol))
          getOrCreate(terms[list], qualifiedName(symbol), () => []).push(term);
        else if (list === "supertypes") getOrCreate(terms.added, symbol?.name ?? "", () => []).push(term);
      }
    }
    return terms;
  }
}

/** Whether code can refer to the symbol. */
export function isNameable({ kind }: CodeSymbol): boolean {
  return kind !== "block" && kind !== "heading";
}

export function symbolsOf({ unit, symbols }: Entity): CodeSymbol[] {
  return symbols.map((index) => unit.outline.symbols[index] as CodeSymbol);
}

export function isMember(entity: Entity): boolean {
  return areMembers(symbolsOf(entity));
}

export function isType({ unit, symbols }: Entity): boolean {
  return symbols.every((index) => {
    const { kind } = unit.outline.symbols[index] as CodeSymbol;
    return kind === "type" || isTypeWithMembers(kind);
  });
}

export function areMembers(symbols: readonly CodeSymbol[]): boolean {
  return symbols.every(({ kind }) => kind === "method" || kind === "property");
}

/** Returns `Span` for `Geo.Span`. */
export function lastName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(".") + 1);
}

/** Returns `Geo` for `Geo.Span`, and an empty string for `Geo`. */
export function outerName(qualified: string): string {
  return qualified.slice(0, Math.max(0, qualified.lastIndexOf(".")));
}
