import { isCapitalised } from "../../core/naming.js";
import { BARE } from "../../core/uses.js";
import { type Linker, type Meaning, OUTSIDE, type Resolver } from "../linker.js";
import { type Entity, outerName, symbolsOf, type Unit } from "../unit.js";
import { chooseExtension, type Extension, isUncommon } from "./extensions.js";
import {
  inOwnPackage,
  isExtension,
  kotlinDeclarations,
  kotlinGlobalsOf,
  locateInPackages,
  packageOf,
  topLevelIn,
} from "./jvm.js";
import { termAt } from "./namespaces.js";

export const kotlin: Linker = {
  locate: locateInPackages,
  ambient(resolver, unit, name): Meaning | undefined {
    // An extension declared in this file can be called on an implicit receiver.
    const own = topLevelIn(unit, name);
    if (own.length > 0) return own.length === 1 ? own[0] : undefined;
    const found = inOwnPackage(resolver, unit, name);
    if (found || kotlinDeclarations(resolver, [packageOf(unit), ...wildcardsOf(unit)], name).length > 0)
      return found;
    // A name in lower case can be a member of a lambda's receiver.
    return isCapitalised(name) && !unit.aliases.has(name) ? OUTSIDE : undefined;
  },
  term(resolver, unit, index, usual): Meaning | undefined {
    const [name, receiver] = termAt(unit, index);
    const found = usual();
    if (receiver === BARE || name === "" || typeof found === "object") return found;
    const imported = (unit.aliases.get(name) ?? []).flatMap((alias) =>
      kotlinDeclarations(resolver, [alias.from.source], alias.name),
    );
    const extensions = extensionsAmong(
      imported.length > 0 ? imported : visibleDeclarations(resolver, unit, name),
    );
    if (extensions.length === 0) return found;
    return chooseExtension(resolver, unit, receiver, extensions, imported.length > 0 || isUncommon(name));
  },
  // A companion's members are listed as its class's, and Java reaches an object's members through `INSTANCE`.
  memberElsewhere: (_resolver, type, name) =>
    name === "INSTANCE" || isCompanion(type, name) ? type : undefined,
  globalsOf: kotlinGlobalsOf,
  findsMembersAlone: true,
};

/**
 * Lists the declarations in the file, its package and its wildcard imports. An explicit import of
 * the name hides the last two.
 */
function visibleDeclarations(resolver: Resolver, unit: Unit, name: string): Entity[] {
  const others = unit.aliases.has(name)
    ? []
    : kotlinDeclarations(resolver, [packageOf(unit), ...wildcardsOf(unit)], name);
  return [...topLevelIn(unit, name), ...others.filter((entity) => entity.unit.path !== unit.path)];
}

function extensionsAmong(entities: readonly Entity[]): Extension[] {
  return entities
    .filter((entity) => symbolsOf(entity).some(isExtension))
    .map((entity) => ({ entity, receivers: [outerName(entity.name)] }));
}

function wildcardsOf(unit: Unit): string[] {
  return unit.wildcards.map(({ source }) => source);
}

function isCompanion({ unit, symbols }: Entity, name: string): boolean {
  return (
    isCapitalised(name) &&
    unit.outline.symbols.some(
      (each) => each.kind === "block" && each.name === name && each.container === symbols[0],
    )
  );
}
