import { countLeading, getOrCreate } from "../core/collections.js";
import { type CodeSymbol, isCallable, qualifiedName } from "../core/outline.js";
import { folderOf } from "../core/paths.js";
import { type Site, type Term, unpackSites } from "../core/uses.js";
import type { Confidence, Graph, Mention, Place } from "../graph/graph.js";
import { isHeritage, placeOf } from "../graph/link-file.js";
import { type Entity, isNameable, lastName, outerName, symbolsOf, type Unit } from "../graph/unit.js";
import type { Symbols } from "./symbols.js";

/** Related types or members, each with the confidence of the relation. */
export type Relatives = Map<Entity, Confidence>;

/** The languages in which a type's members, or its supertypes, can be declared outside its own declaration. */
const MEMBERS_ELSEWHERE = /^(rust|swift|c|cpp|csharp|ruby)$/;
const SUPERTYPES_ELSEWHERE = /^(rust|swift)$/;

/** Finds the supertypes, subtypes and members that the code declares, and caches the results. */
export class TypeGraph {
  readonly #mentions = new Map<string, Promise<Mention[]>>();
  readonly #sites = new Map<Unit, Site[]>();
  readonly #users = new Map<Entity, Promise<(Mention & { path: string })[]>>();
  readonly #parents = new Map<Entity, Promise<Relatives>>();
  readonly #children = new Map<Entity, Promise<Relatives>>();
  readonly #ancestors = new Map<Entity, Promise<Relatives>>();
  readonly #descendants = new Map<Entity, Promise<Relatives>>();
  readonly #mixed = new Map<Entity, Promise<Map<Entity, Entity[]>>>();
  readonly #owners = new Map<Entity, Promise<Entity | undefined>>();

  constructor(
    private readonly graph: Graph,
    private readonly symbols: Symbols,
  ) {}

  /** The place's file must have been loaded. */
  entityAt(place: Place): Entity | undefined {
    return this.symbols.entityAt(place);
  }

  ancestorsOf(type: Entity): Promise<Relatives> {
    return getOrCreate(this.#ancestors, type, () => closureOf(type, (each) => this.parentsOf(each)));
  }

  descendantsOf(type: Entity): Promise<Relatives> {
    return getOrCreate(this.#descendants, type, () => closureOf(type, (each) => this.childrenOf(each)));
  }

  parentsOf(type: Entity): Promise<Relatives> {
    return getOrCreate(this.#parents, type, async () => {
      const parents: Relatives = new Map();
      for (const { unit, symbol } of await this.#declarationsOf(type))
        for (const [parent, confidence] of await this.supertypesIn(unit, symbol))
          relate(parents, parent, confidence);
      return parents;
    });
  }

  childrenOf(type: Entity): Promise<Relatives> {
    return getOrCreate(this.#children, type, async () => {
      const children: Relatives = new Map();
      for (const part of await this.#partsOf(type)) {
        const mentions = (await this.#usersOf(part)).filter(isHeritage);
        await this.symbols.load(mentions.map(({ path }) => path));
        for (const { path, line, confidence } of mentions) {
          const unit = this.symbols.unit(path);
          const subtype = subtypeAt(unit, line);
          const child = subtype && (await this.#typeDeclaredBy(unit, subtype));
          if (child && child !== type) relate(children, child, confidence);
        }
      }
      return children;
    });
  }

  /** Finds the other supertypes of a type's subtypes, each with the subtypes that have it. */
  mixedWith(type: Entity): Promise<Map<Entity, Entity[]>> {
    return getOrCreate(this.#mixed, type, async () => {
      const [ancestors, descendants] = [await this.ancestorsOf(type), await this.descendantsOf(type)];
      const others = new Map<Entity, Entity[]>();
      for (const subtype of descendants.keys()) {
        for (const other of (await this.ancestorsOf(subtype)).keys())
          if (other !== type && !ancestors.has(other) && !descendants.has(other))
            getOrCreate(others, other, () => []).push(subtype);
      }
      return others;
    });
  }

  /** The supertypes that one declaration or block names. */
  async supertypesIn(unit: Unit, subtype: CodeSymbol): Promise<Relatives> {
    const found: Relatives = new Map();
    if (!hasSupertypes(subtype)) return found;
    const mentions = (await this.#mentionsIn(unit)).filter(
      (mention) => isHeritage(mention) && subtypeAt(unit, mention.line) === subtype,
    );
    await this.symbols.load(mentions.map(({ target }) => target.path));
    for (const { target, confidence } of mentions) {
      const parent = this.entityAt(target);
      if (parent) relate(found, parent, confidence);
    }
    return found;
  }

  /** The type that a member belongs to, which may lie in another file. */
  ownerOf(member: Entity): Promise<Entity | undefined> {
    return getOrCreate(this.#owners, member, async () => {
      const { unit } = member;
      const symbol = symbolsOf(member)[0] as CodeSymbol;
      const container = unit.outline.symbols[symbol.container ?? -1];
      if (container?.kind === "block") return this.#typeDeclaredBy(unit, container);
      return unit.entities.get(symbol.parent ?? "") ?? this.#namedIn(unit, symbol, symbol.parent ?? "");
    });
  }

  /** The terms that are mentioned on a line. */
  termsOn(unit: Unit, line: number): Term[] {
    const { terms = [] } = unit.outline.uses ?? {};
    return onLines(this.#sitesIn(unit), line, line).map(({ term }) => terms[term] as Term);
  }

  /** Returns the entity that the linker resolved a term to. */
  async meaningOf(unit: Unit, term: number): Promise<Entity | undefined> {
    const line = this.#sitesIn(unit).find((site) => site.term === term)?.line;
    const [name = ""] = unit.outline.uses?.terms[term] ?? [];
    return line === undefined ? undefined : this.#namedIn(unit, { line, endLine: line }, name);
  }

  /** The members in a type's own file and, in Go, in the rest of its package. */
  async ownMembersOf(type: Entity): Promise<Entity[]> {
    const { path, file, outline } = type.unit;
    const users = file.language === "go" ? (await this.#usersOf(type)).map((each) => each.path) : [];
    const paths = new Set([path, ...users.filter((each) => folderOf(each) === folderOf(path))]);
    await this.symbols.load(paths);
    return (
      Array.from(paths, (each) => this.symbols.unit(each))
        // A file for another platform has its own type of this name.
        .filter((unit) => unit === type.unit || !unit.entities.has(type.name))
        .filter((unit) => unit.outline.namespace === outline.namespace)
        .flatMap((unit) => [...unit.entities.values()].filter(({ name }) => outerName(name) === type.name))
    );
  }

  /** Finds a type's own members of one name. A C++ method's declaration and definition are separate members. */
  async membersOf(type: Entity, name: string): Promise<Entity[]> {
    const own = type.unit.entities.get(`${type.name}.${name}`);
    const members = own ? [own] : [];
    if (!MEMBERS_ELSEWHERE.test(type.unit.file.language)) return members;
    const parts = await this.#partsOf(type);
    const paths = new Set(parts.map(({ unit }) => unit.path));
    if (!/^(csharp|ruby)$/.test(type.unit.file.language))
      for (const { path } of await this.#usersOf(type)) paths.add(path);
    for (const each of await this.named(name, (path) => paths.has(path))) {
      if (each === own || !`.${each.name}`.endsWith(`.${lastName(type.name)}.${name}`)) continue;
      if (parts.includes((await this.ownerOf(each)) as Entity)) members.push(each);
    }
    return members;
  }

  /** Finds the entities whose names end in `name`, in the files that `isWanted` accepts. */
  async named(name: string, isWanted: (path: string) => boolean): Promise<Entity[]> {
    const places = (await this.graph.definitionsNamed(name)).filter(({ path }) => isWanted(path));
    await this.symbols.load(places.map(({ path }) => path));
    return places.flatMap((place) => this.entityAt(place) ?? []);
  }

  /** Returns the type and its other declarations: C#'s partial classes, and classes that Ruby reopens. */
  async #partsOf(type: Entity): Promise<Entity[]> {
    const { language } = type.unit.file;
    const isOpen =
      language === "ruby" ||
      (language === "csharp" && symbolsOf(type).some(({ signature }) => /\bpartial\b/.test(signature)));
    if (!isOpen) return [type];
    const others = (await this.named(type.name, (path) => path !== type.unit.path)).filter(
      ({ name, unit }) =>
        name === type.name &&
        unit.file.language === language &&
        unit.outline.namespace === type.unit.outline.namespace,
    );
    return [type, ...others];
  }

  /** The symbols and blocks that can give a type its supertypes. */
  async #declarationsOf(type: Entity): Promise<{ unit: Unit; symbol: CodeSymbol }[]> {
    const found = (await this.#partsOf(type)).flatMap((part) =>
      symbolsOf(part).map((symbol) => ({ unit: part.unit, symbol })),
    );
    if (!SUPERTYPES_ELSEWHERE.test(type.unit.file.language)) return found;
    const paths = new Set([type.unit.path, ...(await this.#usersOf(type)).map(({ path }) => path)]);
    await this.symbols.load(paths);
    for (const unit of Array.from(paths, (path) => this.symbols.unit(path))) {
      for (const symbol of unit.outline.symbols) {
        const isCandidate = symbol.kind === "block" && lastName(symbol.name) === lastName(type.name);
        if (isCandidate && (await this.#typeDeclaredBy(unit, symbol)) === type) found.push({ unit, symbol });
      }
    }
    return found;
  }

  /** A block that extends a type from outside the corpus stands for that type. */
  async #typeDeclaredBy(unit: Unit, symbol: CodeSymbol): Promise<Entity> {
    const own = unit.entities.get(qualifiedName(symbol));
    if (own && isNameable(symbol)) return own;
    return (await this.#namedIn(unit, symbol, symbol.name)) ?? own ?? blockEntity(unit, symbol);
  }

  /** Resolves the first mention of a name in the head of a symbol's declaration. */
  async #namedIn(
    unit: Unit,
    { line, endLine }: Pick<CodeSymbol, "line" | "endLine">,
    name: string,
  ): Promise<Entity | undefined> {
    const mentions = await this.#mentionsIn(unit);
    for (const { target } of onLines(mentions, line, Math.min(endLine, line + MAX_HEAD_LINES))) {
      await this.symbols.load([target.path]);
      if (this.symbols.at(target)?.name === lastName(name)) return this.entityAt(target);
    }
    return undefined;
  }

  #sitesIn(unit: Unit): Site[] {
    return getOrCreate(this.#sites, unit, () => unpackSites(unit.outline.uses?.sites ?? []));
  }

  #mentionsIn({ path }: Unit): Promise<Mention[]> {
    return getOrCreate(this.#mentions, path, () => this.graph.mentionsIn(path));
  }

  #usersOf(type: Entity): Promise<(Mention & { path: string })[]> {
    return getOrCreate(
      this.#users,
      type,
      async () => (await this.graph.mentionsOf([placeOf(type)])).mentions,
    );
  }
}

/** Attributes and type parameters can stand between a declaration's start and the type that it names. */
const MAX_HEAD_LINES = 8;

const blockEntities = new WeakMap<CodeSymbol, Entity>();

function blockEntity(unit: Unit, block: CodeSymbol): Entity {
  const known = blockEntities.get(block);
  if (known?.unit === unit) return known;
  const entity = { unit, name: block.name, symbols: [unit.outline.symbols.indexOf(block)] };
  blockEntities.set(block, entity);
  return entity;
}

export function weaker(a: Confidence, b: Confidence): Confidence {
  return a === "resolved" ? b : a;
}

/** Adds a relative or raises its confidence. Returns whether anything changed. */
export function relate(relatives: Relatives, entity: Entity, confidence: Confidence): boolean {
  const known = relatives.get(entity);
  if (known === "resolved" || known === confidence) return false;
  relatives.set(entity, confidence);
  return true;
}

/** Computes the transitive closure of `step`, breadth first. */
async function closureOf(start: Entity, step: (from: Entity) => Promise<Relatives>): Promise<Relatives> {
  const found: Relatives = new Map();
  const queue = [start];
  for (const from of queue) {
    for (const [to, confidence] of await step(from))
      if (to !== start && relate(found, to, weaker(found.get(from) ?? "resolved", confidence)))
        queue.push(to);
  }
  return found;
}

/** Returns the items on these lines. `items` must be sorted by line. */
function onLines<T extends { line: number }>(items: readonly T[], first: number, last: number): T[] {
  return items.slice(
    countLeading(items, ({ line }) => line < first),
    countLeading(items, ({ line }) => line <= last),
  );
}

function hasSupertypes(symbol: CodeSymbol): boolean {
  return symbol.extends !== undefined || symbol.implements !== undefined;
}

/** Finds the type or block whose supertype is named on a line. A class inside a function has no symbol. */
function subtypeAt({ outline: { symbols } }: Unit, line: number): CodeSymbol | undefined {
  const subtype = symbols.findLast(
    (each) =>
      each.line <= line &&
      line <= each.endLine &&
      (hasSupertypes(each) || (isCallable(each.kind) && each.line < line)),
  );
  return subtype && hasSupertypes(subtype) ? subtype : undefined;
}
