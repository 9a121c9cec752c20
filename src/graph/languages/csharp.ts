import { typeArgumentsAt } from "../../core/generics.js";
import type { CodeSymbol } from "../../core/outline.js";
import { stemOf } from "../../core/paths.js";
import { BARE } from "../../core/uses.js";
import {
  type Global,
  isEntity,
  type Linker,
  type Meaning,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { projectFolderOf, referencedFrom } from "../manifests/csproj.js";
import type { Declarer, Project } from "../project.js";
import { type Entity, isType, lastName, outerName, symbolsOf, type Unit } from "../unit.js";
import { MVVM_ATTRIBUTE } from "./convention-table.js";
import { declarersOf, extending, globalUsingsOf, qualifiedTiers, scopeIn, within } from "./csharp-scope.js";
import { chooseExtension, type Extension, isUncommon } from "./extensions.js";
import {
  entitiesIn,
  firstSymbolOf,
  hashesOf,
  MAX_CHAIN,
  memberOfAny,
  memberOfParts,
  type Namespaces,
  namespaceAt,
  namespaceOf,
  nearestPath,
  pathsIn,
  perResolver,
  supertypesOf,
  termAt,
  withParts,
} from "./namespaces.js";

const RECEIVER = /[(\]] ?this (?:(?:ref|in|scoped|readonly) )*(?:\w+\.)*(\w+)/;
/** Static classes of .NET. Any other unknown name before a call may be a property of a library's base class. */
const STANDARD_CLASS =
  /^(?:Path|File|Directory|Convert|Enum|Math|Array|String|Guid|DateTime|TimeSpan|Uri|Regex|Task|Environment|Console|Encoding|Activator|JsonSerializer|Assert)$/;
const ATTRIBUTE = "Attribute";

/** The context in which a name is looked up. */
interface Lookup {
  resolver: Resolver;
  unit: Unit;
  /** The type that contains the code. */
  owner: string;
  arity?: number | undefined;
}

export const csharp: Linker = {
  locate(resolver, unit, { source, names }): Meaning {
    const lookup = { resolver, unit, owner: "" };
    if (names[0]?.name === "*") return typeAt(lookup, source) ?? OUTSIDE_MODULE;
    return { paths: [], member: (name) => typeAt(lookup, within(source, name)) ?? OUTSIDE };
  },
  term(resolver, unit, index, usual): Meaning | undefined {
    const [name, receiver, owner = "", arity] = termAt(unit, index);
    if (receiver === BARE) return simpleName({ resolver, unit, owner, arity }, name) ?? OUTSIDE;
    const found = usual();
    if (typeof found === "object" || name === "") return found;
    const declarers = declarersOf(resolver.project, name);
    return (
      (declarers.length > 0 ? qualifiedOrExtension(resolver, unit, index, declarers) : undefined) ?? found
    );
  },
  memberElsewhere(resolver, type, name): Entity | undefined {
    const parts = otherParts(resolver, type, type.name);
    if (parts.length === 0) return undefined;
    const inherited = (): Entity[] => parts.flatMap((part) => supertypesOf(resolver, part));
    return memberOfParts(parts, name) ?? memberOfAny(resolver, inherited(), name);
  },
  globalsOf(unit): Global[] {
    const { symbols } = unit.outline;
    const generating = symbols.flatMap(({ name, signature }) => (MVVM_ATTRIBUTE.test(signature) ? name : []));
    const globals = symbols.flatMap((symbol): Global[] => {
      const { name, parent = "", line } = symbol;
      const receiver = receiverOf(symbol);
      if (receiver !== undefined)
        return [{ name, namespace: extending(namespaceAt(unit, line)), details: `${parent} ${receiver}` }];
      if (parent !== "" || symbol.kind === "function") return [];
      return [
        {
          name,
          namespace: namespaceAt(unit, line),
          details: `${arityOf(symbol)} ${isPartial(symbol)} ${generating}`,
        },
      ];
    });
    return [...globals, ...globalUsingsOf(unit)];
  },
  findsMembersAlone: true,
};

/**
 * Resolves a simple name: members of the enclosing types first, then the enclosing
 * namespaces, and then imports.
 */
function simpleName(lookup: Lookup, name: string): Entity | undefined {
  const { resolver, unit, owner, arity } = lookup;
  const fits = (found: Meaning | undefined): found is Entity =>
    isEntity(found) && (arity === undefined || isType(found) || (arity > 0 && isMethod(found)));
  resolver.names.add(name);
  for (let scope = owner; scope !== ""; scope = outerName(scope)) {
    resolver.names.add(scope);
    const member = resolver.member(unit.entities.get(scope), name);
    // A type is a member of itself, but the namespace lookup is preferred because it knows
    // the other parts and the arity.
    if (fits(member) && member.name.includes(".")) return member;
  }
  const local = unit.entities.get(name);
  if (local && !isType(local)) return local;

  const { aliases, tiers } = scopeAt(resolver, unit, owner);
  const alias = aliases.get(name);
  if (alias !== undefined && !arity) return typeAt({ ...lookup, arity: undefined }, alias);
  return (
    typeIn(lookup, name, () => tiers) ??
    staticTypesAt(lookup)
      .map((each) => resolver.member(each, name))
      .find(fits)
  );
}

/**
 * Resolves a member that its receiver does not declare, as the end of a qualified
 * name or as an extension method.
 */
function qualifiedOrExtension(
  resolver: Resolver,
  unit: Unit,
  index: number,
  declarers: readonly Declarer[],
): Entity | undefined {
  const [name, receiver] = termAt(unit, index);
  const path: string[] = [];
  let root = index;
  for (; termAt(unit, root)[1] >= 0 && path.length < MAX_CHAIN; root = termAt(unit, root)[1])
    path.unshift(termAt(unit, root)[0]);
  const [first, start, owner = ""] = termAt(unit, root);
  const lookup = { resolver, unit, owner };
  const scope = scopeAt(resolver, unit, owner);
  if (start === BARE && resolver.term(unit, root) === OUTSIDE) {
    const type = typeAt(lookup, [scope.aliases.get(first) ?? first, ...path].join("."));
    if (type || (path.length === 1 && STANDARD_CLASS.test(first))) return type;
  }
  const paths = new Set([
    ...pathsIn(declarers, scope.extensions),
    ...staticTypesAt(lookup).map((type) => type.unit.path),
  ]);
  const extensions = reachableFrom(resolver.project, unit, [...paths])
    .flatMap((each) => resolver.project.unit(each).endingIn(name))
    .map(
      (entity): Extension => ({
        entity,
        receivers: symbolsOf(entity).flatMap((each) => receiverOf(each) ?? []),
      }),
    )
    .filter(({ receivers }) => receivers.length > 0);
  resolver.names.add(name);
  return chooseExtension(resolver, unit, receiver, extensions, isUncommon(name));
}

/** Resolves a dotted type name, which can be relative to any enclosing namespace. */
function typeAt(lookup: Lookup, path: string): Entity | undefined {
  const [qualifier, name] = [outerName(path), lastName(path)];
  const tiers = (): Namespaces[] =>
    qualifiedTiers(scopeAt(lookup.resolver, lookup.unit, lookup.owner).around, path);
  const type = typeIn(lookup, name, tiers);
  if (type || qualifier === "" || path.split(".").length > MAX_CHAIN) return type;
  const nested = lookup.resolver.member(typeAt(lookup, qualifier), name);
  return isEntity(nested) && isType(nested) ? nested : undefined;
}

/** Resolves a type name in the first group of namespaces that declares it. */
function typeIn(lookup: Lookup, name: string, tiers: () => readonly Namespaces[]): Entity | undefined {
  const { resolver, unit, arity } = lookup;
  const declarers = declarersOf(resolver.project, name);
  for (const namespaces of declarers.length > 0 ? tiers() : []) {
    const paths = reachableFrom(resolver.project, unit, pathsIn(declarers, namespaces));
    if (paths.length === 0) continue;
    const all = entitiesIn(resolver, paths, name);
    const fitting = all.filter((type) => hasArity(type, arity ?? 0));
    const types = fitting.length > 0 || arity !== undefined ? fitting : all;
    const [path] = nearestPath(
      unit,
      types.map((type) => type.unit.path),
    );
    const type = types.find((each) => each.unit.path === path);
    if (!type) continue;
    const whole = resolver.once(type, "whole type", () => {
      const parts = [type, ...otherParts(resolver, type, name)];
      return withParts(mainPart(parts) ?? type, parts);
    });
    return isEntity(whole) ? whole : type;
  }
  // The outline adds the suffix to every attribute, but a few attribute classes lack it.
  if (!name.endsWith(ATTRIBUTE) || name === ATTRIBUTE) return undefined;
  const short = typeIn(lookup, name.slice(0, -ATTRIBUTE.length), tiers);
  return short && firstSymbolOf(short).extends?.[0]?.endsWith(ATTRIBUTE) ? short : undefined;
}

/** A partial class is represented by its part in `Cart.cs`, or else in `Cart.xaml.cs`. */
function mainPart(parts: readonly Entity[]): Entity | undefined {
  const rank = ({ unit, name }: Entity): number => Number(stemOf(unit.path) !== name);
  return parts.toSorted(
    (a, b) =>
      rank(a) - rank(b) || a.unit.path.length - b.unit.path.length || (a.unit.path < b.unit.path ? -1 : 1),
  )[0];
}

/** Keeps the files that the user's project can reference, unless that leaves none. */
function reachableFrom(project: Project, user: Unit, paths: string[]): string[] {
  if (paths.length < 2) return paths;
  const referenced = referencedFrom(project, projectFolderOf(project, user.path));
  const reachable = paths.filter((path) => referenced.includes(projectFolderOf(project, path)));
  return reachable.length > 0 ? reachable : paths;
}

/**
 * Finds the other declarations, in the same project, of a partial type or a type nested in a partial type.
 */
const otherParts = perResolver((resolver: Resolver, type: Entity, name: string): Entity[] => {
  const { project } = resolver;
  const { unit } = type;
  const [outermost = ""] = name.split(".");
  const outer = unit.entities.get(outermost);
  if (!outer || !isType(type)) return [];
  // The lookup must come first, because its dependency key triggers relinking when the type becomes partial.
  const declarers = declarersOf(project, outermost);
  if (!symbolsOf(outer).some(isPartial)) return [];
  const home = projectFolderOf(project, unit.path);
  const paths = pathsIn(declarers, hashesOf([namespaceOf(unit, outermost)])).filter(
    (path) => path !== unit.path && projectFolderOf(project, path) === home,
  );
  return entitiesIn(resolver, paths, name).filter(
    (part) => name !== outermost || hasArity(part, arityOf(firstSymbolOf(type))),
  );
});

const scopeAt = perResolver((resolver: Resolver, unit: Unit, owner: string) =>
  scopeIn(resolver.project, unit, namespaceOf(unit, owner)),
);

function staticTypesAt({ resolver, unit, owner }: Lookup): Entity[] {
  const { staticSources } = scopeAt(resolver, unit, owner);
  return staticSources.flatMap((source) => typeAt({ resolver, unit, owner }, source) ?? []);
}

function receiverOf({ kind, signature }: CodeSymbol): string | undefined {
  return kind === "method" ? RECEIVER.exec(signature)?.[1] : undefined;
}

function arityOf({ name, signature }: CodeSymbol): number {
  const at = signature.indexOf(` ${name}<`);
  const isOwn = at >= 0 && !/ : |\bwhere /.test(signature.slice(0, at + 1));
  return isOwn ? (typeArgumentsAt(signature, at + 1 + name.length)?.count ?? 0) : 0;
}

function hasArity(type: Entity, arity: number): boolean {
  return symbolsOf(type).some((symbol) => arityOf(symbol) === arity);
}

function isPartial({ signature }: CodeSymbol): boolean {
  return /\bpartial /.test(signature);
}

function isMethod(entity: Entity): boolean {
  return firstSymbolOf(entity).kind === "method";
}
