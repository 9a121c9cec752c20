import { type CodeSymbol, isTypeWithMembers } from "../core/outline.js";
import type { Confidence, Graph, Place } from "../graph/graph.js";
import { placeOf } from "../graph/link-file.js";
import { declaresOverrides, isAbstract, isOverridable, overriding } from "../graph/override-rules.js";
import { type Entity, lastName, symbolsOf } from "../graph/unit.js";
import { ImplicitInterfaces } from "./implicit-interfaces.js";
import type { Symbols } from "./symbols.js";
import { type Relatives, relate, TypeGraph, weaker } from "./type-graph.js";

export interface Relative {
  place: Place;
  confidence: Confidence;
}

export interface HierarchySources {
  graph: Graph;
  symbols: Symbols;
}

/** The caches live as long as the request's `Symbols`. */
const readers = new WeakMap<Symbols, { types: TypeGraph; implicit: ImplicitInterfaces }>();

/** Finds a type's subtypes, or the members that implement or override a member, at any depth. It loads their files. */
export async function implementationsOf(
  place: Place,
  sources: HierarchySources,
  only?: "members",
): Promise<Relative[]> {
  const { types, implicit } = readersOf(sources);
  const { type, member, owner } = await subjectAt(place, sources);
  if (type && !only) return listOf(await types.descendantsOf(type), await implicit.implementersOf(type));
  if (!member || !owner) return [];
  return listOf(await overridersOf(types, member, owner), await implicit.methodsImplementing(member, owner));
}

/**
 * Finds a type's supertypes, or the members that a member implements or overrides, at any depth. It loads their files.
 */
export async function basesOf(
  place: Place,
  sources: HierarchySources,
  only?: "members",
): Promise<Relative[]> {
  const { types, implicit } = readersOf(sources);
  const { type, member, owner } = await subjectAt(place, sources);
  if (type && !only) return listOf(await types.ancestorsOf(type), await implicit.interfacesOf(type));
  if (!member || !owner) return [];
  return listOf(await overriddenBy(types, member, owner), await implicit.methodsImplementedBy(member));
}

export function typesIn(sources: HierarchySources): TypeGraph {
  return readersOf(sources).types;
}

function readersOf({ graph, symbols }: HierarchySources): { types: TypeGraph; implicit: ImplicitInterfaces } {
  const known = readers.get(symbols);
  if (known) return known;
  const types = new TypeGraph(graph, symbols);
  const made = { types, implicit: new ImplicitInterfaces(graph, types) };
  readers.set(symbols, made);
  return made;
}

/** Finds the type or member at a place. Most members have a unique name and so no relatives, and are skipped. */
async function subjectAt(
  place: Place,
  sources: HierarchySources,
): Promise<{ type?: Entity; member?: Entity; owner?: Entity }> {
  const types = typesIn(sources);
  await sources.symbols.load([place.path]);
  const entity = types.entityAt(place);
  if (!entity) return {};
  const symbols = symbolsOf(entity);
  if (symbols.some(canHaveRelatives)) return { type: entity };
  if (!symbols.some(isOverridable) || (await sources.graph.definitionsNamed(entity.name)).length < 2)
    return {};
  return { member: entity, owner: await types.ownerOf(entity) };
}

/** An object literal has a supertype without being a type. */
function canHaveRelatives(symbol: CodeSymbol): boolean {
  const { kind } = symbol;
  return isTypeWithMembers(kind) || kind === "type" || kind === "module" || symbol.implements !== undefined;
}

function listOf(declared: Relatives, implicit: Relatives): Relative[] {
  const all = new Map(declared);
  for (const [entity, confidence] of implicit) relate(all, entity, confidence);
  return Array.from(all, ([entity, confidence]) => ({ place: placeOf(entity), confidence }));
}

async function overridersOf(types: TypeGraph, base: Entity, owner: Entity): Promise<Relatives> {
  const found: Relatives = new Map();
  if (!declaresOverrides(base.unit)) return found;
  const name = lastName(base.name);
  for (const [subtype, confidence] of await types.descendantsOf(owner)) {
    const own = await types.membersOf(subtype, name);
    const members = own.length > 0 || !isAbstract(base) ? own : await inheritedBy(types, subtype, name);
    if (await override(types, members, base, owner))
      for (const member of members) relate(found, member, confidence);
  }
  return found;
}

async function overriddenBy(types: TypeGraph, member: Entity, owner: Entity): Promise<Relatives> {
  const found: Relatives = new Map();
  if (!declaresOverrides(member.unit)) return found;
  const name = lastName(member.name);
  const members = [...new Set([member, ...(await types.membersOf(owner, name))])];
  for (const [type, confidence] of await types.ancestorsOf(owner)) {
    for (const base of await types.membersOf(type, name))
      if (await override(types, members, base, type)) relate(found, base, confidence);
  }
  if (isAbstract(member)) return found;
  // A subtype can implement an interface with a member that it inherits, as from a PHP trait.
  for (const [type, subtypes] of await types.mixedWith(owner)) {
    for (const base of (await types.membersOf(type, name)).filter(isAbstract)) {
      for (const subtype of (await override(types, members, base, type)) ? subtypes : []) {
        if ((await types.membersOf(subtype, name)).length > 0) continue;
        const ancestors = await types.ancestorsOf(subtype);
        if ((await inheritedBy(types, subtype, name)).includes(member))
          relate(found, base, weaker(ancestors.get(owner) ?? "guessed", ancestors.get(type) ?? "guessed"));
      }
    }
  }
  return found;
}

/** Finds the nearest members of this name whose implementation a type inherits. */
async function inheritedBy(types: TypeGraph, subtype: Entity, name: string): Promise<Entity[]> {
  for (const type of (await types.ancestorsOf(subtype)).keys()) {
    const members = await types.membersOf(type, name);
    if (members.length > 0 && !members.some(isAbstract)) return members;
  }
  return [];
}

/** Whether any declaration of one member overrides a member of a supertype. */
async function override(
  types: TypeGraph,
  members: readonly Entity[],
  base: Entity,
  supertype: Entity,
): Promise<boolean> {
  if (members.includes(base)) return false;
  for (const member of members) {
    const { unit } = member;
    for (const { container } of overriding(member, base)) {
      // In Rust only the members of a trait's own `impl` implement it.
      if (unit.file.language !== "rust") return true;
      const block = unit.outline.symbols[container ?? -1] as CodeSymbol;
      if (block.kind === "block" && (await types.supertypesIn(unit, block)).has(supertype)) return true;
    }
  }
  return false;
}
