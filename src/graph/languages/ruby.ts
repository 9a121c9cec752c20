import { isCapitalised, snakeCase } from "../../core/naming.js";
import { type CodeSymbol, qualifiedName } from "../../core/outline.js";
import { stemOf } from "../../core/paths.js";
import { BARE } from "../../core/uses.js";
import {
  type Global,
  isEntity,
  type Linker,
  type Meaning,
  OPAQUE,
  OUTSIDE,
  type Resolver,
} from "../linker.js";
import type { Project } from "../project.js";
import { type Entity, lastName, outerName, symbolsOf, type Unit } from "../unit.js";
import {
  entitiesIn,
  firstSymbolOf,
  hashesOf,
  MAX_CHAIN,
  memberOfAny,
  memberOfParts,
  nearestPath,
  pathsIn,
  perResolver,
  prefixesOf,
  supertypesOf,
  termAt,
  withParts,
} from "./namespaces.js";
import { requiredFile } from "./ruby-require.js";

/**
 * A constant is found wherever it is declared, as in a fully loaded program. Rails' autoloading therefore
 * needs no rules for its roots and acronyms.
 */
export const ruby: Linker = {
  locate: ({ project }, unit, from) => requiredFile(project, unit, from),
  term(resolver, unit, index, usual): Meaning | undefined {
    const [name, receiver, owner = ""] = termAt(unit, index);
    if (receiver === BARE && isConstant(name)) return constant(resolver, unit, index);
    if (receiver === BARE) return method(resolver, unit, name, owner);
    if (!isConstant(name) || receiver < 0) return usual();
    const outer = resolver.term(unit, receiver);
    const scope = isEntity(outer) ? outer.name : outer === undefined && pathOf(resolver, unit, receiver);
    return (scope && definitionOf(resolver, unit, `${scope}.${name}`)) || usual();
  },
  memberElsewhere(resolver, type, name, user): Entity | undefined {
    if (!isNamespace(firstSymbolOf(type))) return undefined;
    const nested = isConstant(name) ? definitionOf(resolver, user, `${type.name}.${name}`) : undefined;
    if (nested) return nested;
    const parts = partsOf(resolver, type.unit, type.name).filter(({ unit }) => unit.path !== type.unit.path);
    const ancestors = (): Entity[] => {
      const all = [type, ...parts].flatMap((part) => supertypesOf(resolver, part));
      const isMixin = (each: Entity): boolean => firstSymbolOf(each).kind === "module";
      // The module that is included last comes first, and all come before the superclass.
      return [...all.filter(isMixin).reverse(), ...all.filter((each) => !isMixin(each))];
    };
    return memberOfParts(parts, name) ?? memberOfAny(resolver, ancestors(), name);
  },
  globalsOf(unit): Global[] {
    const constants = [...unit.entities.values()].filter(
      ({ name }) => isConstant(lastName(name)) || !name.includes("."),
    );
    const wrappers = wrappersIn(unit);
    const defined = constants.filter(({ name }) => !wrappers.has(name));
    const implied = new Set(constants.flatMap(({ name }) => prefixesOf(outerName(name))));
    return [
      ...defined.map(({ name }): Global => ({ name: lastName(name), namespace: outerName(name) })),
      ...[...implied].map((path): Global => ({ name: enclosing(path), namespace: "" })),
    ];
  },
  findsMembersAlone: true,
};

/** The methods of the modules around a class are not in its scope. */
function method(resolver: Resolver, unit: Unit, name: string, owner: string): Meaning | undefined {
  resolver.names.add(owner);
  const self = unit.entities.get(owner) ?? definitionOf(resolver, unit, owner);
  const member = resolver.member(self, name);
  const found = isEntity(member) ? member : resolver.topLevel(unit, name);
  if (found || name.includes("_") || (self && firstSymbolOf(self).kind === "module")) return found;
  // A plain word such as `get` belongs to a library or a column, unless a file defines it at the top level.
  return filesDefining(resolver.project, name).length > 0 ? undefined : OPAQUE;
}

/**
 * Looks a constant up in the enclosing modules, then in the innermost module's
 * ancestors, and then at the top level.
 */
function constant(resolver: Resolver, unit: Unit, index: number): Meaning | undefined {
  const [name, , owner = ""] = termAt(unit, index);
  const path = pathOf(resolver, unit, index);
  const self = unit.entities.get(owner);
  const mayInherit = self && !path?.includes(".") && isCapitalised(name) && !isSupertype(unit, index);
  const inherited = mayInherit && name !== lastName(owner) ? resolver.member(self, name) : undefined;
  if (isEntity(inherited)) return inherited;
  return path === undefined ? OUTSIDE : definitionOf(resolver, unit, path);
}

/** Returns the qualified name of a constant or namespace, as far as the enclosing modules determine it. */
function pathOf(resolver: Resolver, unit: Unit, index: number, depth = 0): string | undefined {
  const [name, receiver, owner = ""] = termAt(unit, index);
  if (!isConstant(name) || depth > MAX_CHAIN) return undefined;
  if (receiver !== BARE) {
    const outer = pathOf(resolver, unit, receiver, depth + 1);
    return outer && `${outer}.${name}`;
  }
  resolver.names.add(owner);
  const nested = name.startsWith("::") ? [] : nestingOf(unit, owner).map((scope) => `${scope}.${name}`);
  // In `class User < User`, the superclass is a different `User`.
  return [...nested, name.replace(/^::/, "")].find(
    (path) =>
      !(path === owner && isSupertype(unit, index)) &&
      (filesDefining(resolver.project, path).length > 0 || filesEnclosing(resolver.project, path).length > 0),
  );
}

function isSupertype(unit: Unit, index: number): boolean {
  const type = unit.entities.get(termAt(unit, index)[2] ?? "");
  return type !== undefined && unit.supertypesOf(type).includes(index);
}

/** Lists the lexical scopes, innermost first. `class Shop::Cart` does not open `Shop`. */
function nestingOf(unit: Unit, owner: string): string[] {
  const type = unit.entities.get(owner);
  const nesting = owner === "" ? [] : [owner];
  const { symbols } = unit.outline;
  let outer = type && symbols[firstSymbolOf(type).container ?? -1];
  for (; outer; outer = symbols[outer.container ?? -1])
    if (isNamespace(outer)) nesting.push(qualifiedName(outer));
  return nesting;
}

/** Returns undefined for a module that several files open only to put their classes in. */
function definitionOf(resolver: Resolver, user: Unit, path: string): Entity | undefined {
  if (path === "") return undefined;
  const found = resolver.once(user, `constant ${path}`, () => {
    const parts = partsOf(resolver, user, path);
    if (parts[0]) return withParts(parts[0], parts);
    const enclosing = filesEnclosing(resolver.project, path);
    return enclosing.length === 1 ? entitiesIn(resolver, enclosing, path)[0] : undefined;
  });
  return isEntity(found) ? found : undefined;
}

/**
 * Lists a constant's main definition, in the file that an autoloader would choose, and then its reopenings.
 * Namesakes that name a superclass or have their own file belong to other programs.
 */
const partsOf = perResolver((resolver: Resolver, user: Unit, path: string): Entity[] => {
  const all = entitiesIn(resolver, filesDefining(resolver.project, path), path);
  if (all.length < 2) return all;
  const isAutoloaded = ({ unit }: Entity): boolean => isNamedAfter(unit, path);
  const isWhole = (part: Entity): boolean =>
    isAutoloaded(part) || !isNamespace(firstSymbolOf(part)) || hasSuperclass(part);
  const likeliest =
    [
      all.filter((part) => part.unit.path === user.path && isWhole(part)),
      all.filter(isAutoloaded),
      all.filter(isWhole),
      all,
    ].find(({ length }) => length > 0) ?? [];
  const [main] = nearestPath(
    user,
    likeliest.map(({ unit }) => unit.path),
  );
  return [
    ...all.filter(({ unit }) => unit.path === main),
    ...all.filter((part) => part.unit.path !== main && !isWhole(part)),
  ];
});

function filesDefining(project: Project, path: string): string[] {
  const name = lastName(path);
  return pathsIn(project.declarers("ruby", name, `${snakeCase(name)}.rb`), hashesOf([outerName(path)]));
}

function filesEnclosing(project: Project, path: string): string[] {
  return project.declarers("ruby", enclosing(path), "").map((each) => each.path);
}

/** Returns the global name under which the files that declare something inside a module are indexed. */
function enclosing(path: string): string {
  return `${path}::`;
}

/**
 * Finds the modules that a file opens only to put classes in. They are not globals, or each new file
 * would relink all their users.
 */
function wrappersIn(unit: Unit): Set<string> {
  const { symbols } = unit.outline;
  const [wrappers, filled] = [new Set<string>(), new Set<string>()];
  for (const symbol of symbols) (isNamespace(symbol) ? wrappers : filled).add(symbol.parent ?? "");
  for (const name of wrappers) {
    const type = unit.entities.get(name);
    if (!type || filled.has(name) || isNamedAfter(unit, name) || unit.supertypesOf(type).length > 0)
      wrappers.delete(name);
  }
  return wrappers;
}

/** Underscores are ignored, so that `OAuthClient` matches `oauth_client.rb` whatever the acronyms. */
function isNamedAfter({ path }: Unit, constant: string): boolean {
  const fold = (name: string): string => name.replaceAll("_", "").toLowerCase();
  return fold(stemOf(path)) === fold(lastName(constant));
}

function hasSuperclass(type: Entity): boolean {
  return symbolsOf(type).some((symbol) => symbol.extends !== undefined);
}

function isNamespace({ kind }: CodeSymbol): boolean {
  return kind === "class" || kind === "module";
}

function isConstant(name: string): boolean {
  return name.startsWith("::") || isCapitalised(name);
}
