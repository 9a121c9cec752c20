import { getOrCreate } from "../../core/collections.js";
import type { CodeSymbol } from "../../core/outline.js";
import { BARE, type Term, UNKNOWN } from "../../core/uses.js";
import { isEntity, type Meaning, type Resolver } from "../linker.js";
import { nearestTo } from "../locations.js";
import { hashOf } from "../names.js";
import type { Declarer } from "../project.js";
import { type Entity, outerName, type Unit } from "../unit.js";

// Helpers for the linkers of languages with global names.

/** A chain of members is followed back at most this far. */
export const MAX_CHAIN = 40;
const MAX_OTHER_PARTS = 3;

export function termAt(unit: Unit, index: number): Term {
  return unit.outline.uses?.terms[index] ?? ["", UNKNOWN];
}

/** Returns the names of a chain such as `a.b.c`, if it starts with a bare name and is not too long. */
export function chainAt(unit: Unit, index: number): string[] | undefined {
  const names: string[] = [];
  let at = index;
  while (at >= 0 && names.length < MAX_CHAIN) {
    const [name, receiver] = termAt(unit, at);
    names.unshift(name);
    at = receiver;
  }
  return at === BARE ? names : undefined;
}

export function namespaceAt({ outline }: Unit, line: number): string {
  if (!outline.namespaces) return outline.namespace ?? "";
  return (
    outline.namespaces.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine)?.name ?? ""
  );
}

export function firstSymbolOf({ unit, symbols }: Entity): CodeSymbol {
  return unit.outline.symbols[symbols[0] as number] as CodeSymbol;
}

/** The namespace of the code in a type. Code outside any type is taken to be in the file's last namespace. */
export function namespaceOf(unit: Unit, owner: string): string {
  if (!unit.outline.namespaces) return unit.outline.namespace ?? "";
  const type = unit.entities.get(owner);
  return namespaceAt(
    unit,
    type ? firstSymbolOf(type).line : (unit.outline.namespaces.at(-1)?.startLine ?? 0),
  );
}

/** A set of namespace hashes, as used in `Declarer.namespace`. */
export type Namespaces = ReadonlySet<number>;

export function hashesOf(namespaces: readonly string[]): Namespaces {
  return new Set(namespaces.map(hashOf));
}

/** Returns the paths of the declarers whose namespace is in the set. */
export function pathsIn(declarers: readonly Declarer[], namespaces: Namespaces): string[] {
  const paths: string[] = [];
  for (const { path, namespace } of declarers)
    if (namespaces.has(namespace) && path !== paths.at(-1)) paths.push(path);
  return paths;
}

/** Lists a dotted name and its prefixes, longest first: `A.B` and `A`. */
export function prefixesOf(path: string): string[] {
  const prefixes: string[] = [];
  for (let each = path; each !== "" && prefixes.length < MAX_CHAIN; each = outerName(each))
    prefixes.push(each);
  return prefixes;
}

/** Memoises a function per linked file, subject and key. */
export function perResolver<S extends object, T>(
  compute: (resolver: Resolver, subject: S, key: string) => T,
): (resolver: Resolver, subject: S, key: string) => T {
  const known = new WeakMap<Resolver, Map<S, Map<string, T>>>();
  return (resolver, subject, key) => {
    const bySubject = known.get(resolver) ?? new Map<S, Map<string, T>>();
    known.set(resolver, bySubject);
    const byKey = getOrCreate(bySubject, subject, () => new Map<string, T>());
    return getOrCreate(byKey, key, () => compute(resolver, subject, key));
  };
}

/** The entities of one name in these files. */
export function entitiesIn({ project, names }: Resolver, paths: readonly string[], name: string): Entity[] {
  names.add(name);
  // `units` requests all the outlines at once, and `unit` records the dependency on each.
  if (paths.length > 1) project.units(paths);
  return paths.flatMap((path) => project.unit(path).entities.get(name) ?? []);
}

/** Returns the user's own file if it is among the paths, or else the nearest path. */
export function nearestPath(user: Unit, paths: readonly string[]): string[] {
  if (paths.length < 2) return [...paths];
  return paths.includes(user.path) ? [user.path] : nearestTo(user.path, paths).slice(0, 1);
}

/**
 * Combines a type's parts. If there are few, a mention of the type also counts as a
 * guessed mention of each part.
 */
export function withParts(type: Entity, parts: readonly Entity[]): Entity {
  const variants = parts.filter(({ unit }) => unit.path !== type.unit.path);
  return variants.length > 0 && variants.length <= MAX_OTHER_PARTS ? { ...type, variants } : type;
}

export function supertypesOf(resolver: Resolver, type: Entity): Entity[] {
  return type.unit
    .supertypesOf(type)
    .map((term): Meaning | undefined => resolver.term(type.unit, term))
    .filter(isEntity);
}

/** Finds the member of this name in the first type that has it. */
export function memberOfAny(resolver: Resolver, types: readonly Entity[], name: string): Entity | undefined {
  for (const type of types) {
    const member = resolver.member(type, name);
    if (isEntity(member)) return member;
  }
  return undefined;
}

/** A member that one of a type's parts declares itself. */
export function memberOfParts(parts: readonly Entity[], name: string): Entity | undefined {
  return parts.map((part) => part.unit.entities.get(`${part.name}.${name}`)).find(Boolean);
}
