import { countLeading, getOrCreate, groupBy } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { type CodeSymbol, type Export, type Import, type Outline, qualifiedName } from "../core/outline.js";

/** All of a file's symbols that have one qualified name: overloads, or a type and a value. */
export interface Entity {
  unit: Unit;
  name: string;
  /** Indexes into the outline's symbols. */
  symbols: number[];
  /** The terms for what it holds, returns or stands for, and for its supertypes. */
  types: number[];
  supertypes: number[];
  /** Namesakes that take its place in builds for other platforms. */
  variants?: Entity[];
}

/** A name that an import brings in. */
export interface Alias {
  from: Import;
  name: string;
}

/** One file's outline, arranged for looking names up. */
export class Unit {
  readonly path: string;
  readonly entities = new Map<string, Entity>();
  readonly aliases = new Map<string, Alias[]>();
  /** The imports that bring in all of a module's names. */
  readonly wildcards: Import[] = [];
  /** Supertypes that a block gives to a type, which may be defined elsewhere. By the type's name. */
  readonly addedSupertypes = new Map<string, number[]>();

  #owned: Map<string, Entity[]> | undefined;
  #exports: Map<string, Export[]> | undefined;

  constructor(
    readonly file: CorpusFile,
    readonly outline: Outline,
  ) {
    this.path = file.path;
    const owners = outline.symbols.map((symbol, index) => this.#add(symbol, index));
    for (const [symbol, term] of outline.uses?.types ?? []) owners[symbol]?.types.push(term);
    for (const [symbol, term] of outline.uses?.supertypes ?? []) {
      const name = outline.symbols[symbol]?.name ?? "";
      (owners[symbol]?.supertypes ?? getOrCreate(this.addedSupertypes, name, () => [])).push(term);
    }
    for (const from of outline.imports) {
      for (const { name, alias } of from.names) {
        if (name === "*" && alias === undefined) this.wildcards.push(from);
        else getOrCreate(this.aliases, alias ?? name, () => []).push({ from, name });
      }
    }
  }

  /** Its symbols and terms, each of which takes some hundreds of bytes. */
  get weight(): number {
    return this.outline.symbols.length + (this.outline.uses?.terms.length ?? 0);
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

  /** The module that is written out in this file around a line, as Rust's `mod tests { … }` is. */
  moduleAround(line: number): CodeSymbol | undefined {
    const { symbols } = this.outline;
    let symbol = symbols[countLeading(symbols, (each) => each.line < line) - 1];
    while (symbol && !(symbol.kind === "module" && line < symbol.endLine))
      symbol = symbols[symbol.container ?? -1];
    return symbol;
  }

  #add(symbol: CodeSymbol, index: number): Entity | undefined {
    if (!isNameable(symbol)) return undefined;
    const name = qualifiedName(symbol);
    const entity = getOrCreate(this.entities, name, () => ({
      unit: this,
      name,
      symbols: [],
      types: [],
      supertypes: [],
    }));
    entity.symbols.push(index);
    return entity;
  }
}

/** Whether code can refer to it. */
export function isNameable({ kind }: CodeSymbol): boolean {
  return kind !== "block" && kind !== "heading";
}

export function symbolsOf({ unit, symbols }: Entity): CodeSymbol[] {
  return symbols.map((index) => unit.outline.symbols[index] as CodeSymbol);
}

export function isMember(entity: Entity): boolean {
  return areMembers(symbolsOf(entity));
}

export function areMembers(symbols: readonly CodeSymbol[]): boolean {
  return symbols.every(({ kind }) => kind === "method" || kind === "property");
}

/** `Span` of `Geo.Span`. */
export function lastName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(".") + 1);
}

/** `Geo` of `Geo.Span`, and the empty string of `Geo`. */
export function outerName(qualified: string): string {
  return qualified.slice(0, Math.max(0, qualified.lastIndexOf(".")));
}
