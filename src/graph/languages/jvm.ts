import { isCapitalised } from "../../core/naming.js";
import { type CodeSymbol, isTypeWithMembers } from "../../core/outline.js";
import { stemOf } from "../../core/paths.js";
import {
  type Global,
  isModule,
  type Linker,
  type Meaning,
  type Module,
  OPAQUE,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { nearestTo } from "../locations.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";
import { hashesOf, pathsIn } from "./namespaces.js";

// Java and Kotlin share their packages. A public Java type is in a file of the same name,
// and Kotlin's names are globals.

/** Matches the first part of a qualified name. Any other lower-case word is a variable or a method. */
const DOMAIN = /^(com|org|net|io|dev|edu|java|javax|jakarta|jdk|sun)$/;

export const locateInPackages: Linker["locate"] = (resolver, unit, { source, names }) => {
  const found = source
    .split(".")
    .reduce<Meaning | undefined>(
      (owner, name) => resolver.member(owner, name),
      qualifier(resolver, unit, ""),
    );
  if (!isModule(found) || found.paths.length > 0) return typeof found === "string" ? OUTSIDE_MODULE : found;
  const member = (name: string): Meaning | undefined => {
    if (names[0]?.name !== "*")
      return memberOfPackage(resolver, unit, source, name) ?? unknownImport(resolver, unit, source, name);
    // The file's own package comes before a wildcard.
    const imported = memberOfPackage(resolver, unit, source, name);
    return imported && (memberOfPackage(resolver, unit, packageOf(unit), name) ?? imported);
  };
  return { paths: [], member };
};

/** A name of the file's own package, or the start of a qualified name. */
export function inOwnPackage(resolver: Resolver, unit: Unit, name: string): Meaning | undefined {
  return (
    memberOfPackage(resolver, unit, packageOf(unit), name) ??
    (DOMAIN.test(name) ? qualifier(resolver, unit, name) : undefined)
  );
}

export function packageOf(unit: Unit): string {
  return unit.outline.namespace ?? "";
}

/** Lists a Kotlin file's top-level declarations, and the class through which Java sees them. */
export function kotlinGlobalsOf(unit: Unit): Global[] {
  const namespace = packageOf(unit);
  const shared = unit.outline.symbols.filter(
    (symbol) => symbol.container === undefined && !isPrivate(symbol),
  );
  const globals = shared.map(
    (symbol): Global => ({
      name: symbol.name,
      namespace,
      details: `${symbol.parent} ${isExtension(symbol)}`,
    }),
  );
  return shared.length > 0 ? [...globals, { name: facadeOf(unit), namespace }] : [];
}

/** Finds a name's top-level declarations, including extensions, in the Kotlin files of some packages. */
export function kotlinDeclarations(resolver: Resolver, packages: readonly string[], name: string): Entity[] {
  return kotlinFiles(resolver, packages, name).flatMap((unit) => topLevelIn(unit, name));
}

export function topLevelIn(unit: Unit, name: string): Entity[] {
  return unit
    .endingIn(name)
    .filter((entity) => symbolsOf(entity).some(({ container }) => container === undefined));
}

/** An extension of a type parameter has no owner. */
export function isExtension({ name, parent, container, signature }: CodeSymbol): boolean {
  if (container !== undefined) return false;
  return parent !== undefined || signature.includes(`.${name}(`) || signature.includes(`.${name}:`);
}

/**
 * Represents the leading part of a qualified name. Whether the package exists is
 * known only when a type follows.
 */
function qualifier(resolver: Resolver, user: Unit, prefix: string): Module {
  return {
    paths: [],
    member: (name) =>
      isCapitalised(name)
        ? (memberOfPackage(resolver, user, prefix, name) ?? OUTSIDE)
        : qualifier(resolver, user, prefix === "" ? name : `${prefix}.${name}`),
  };
}

/** Folders need not match the package. Overloads in several files are left to a guess. */
function memberOfPackage(
  resolver: Resolver,
  user: Unit,
  pack: string,
  name: string,
): Entity | Module | undefined {
  const isKotlin = user.file.language === "kotlin";
  if (!isKotlin && !isCapitalised(name)) return undefined;
  const found = [...typesNamedAsFile(resolver, pack, name), ...kotlinDeclarations(resolver, [pack], name)];
  const types = found.filter((entity) =>
    symbolsOf(entity).some(({ kind }) => kind === "type" || isTypeWithMembers(kind)),
  );
  if (types.length > 0) {
    const [path] = nearestTo(
      user.path,
      types.map(({ unit }) => unit.path),
    );
    return types.find(({ unit }) => unit.path === path);
  }
  if (isKotlin) return found.length === 1 ? found[0] : undefined;
  const files = kotlinFiles(resolver, [pack], name).filter((unit) => facadeOf(unit) === name);
  return files.length > 0 ? facade(files) : undefined;
}

/** Classifies an imported name that does not resolve to a single declaration in the corpus. */
function unknownImport(resolver: Resolver, user: Unit, pack: string, name: string): Meaning | undefined {
  if (user.file.language === "kotlin" && kotlinFiles(resolver, [pack], name).length > 0) return undefined;
  // A library's function can return anything.
  return isCapitalised(name) ? OUTSIDE : OPAQUE;
}

function typesNamedAsFile({ project, names }: Resolver, pack: string, name: string): Entity[] {
  if (!isCapitalised(name)) return [];
  names.add(name);
  const paths = project.memo(`java type ${pack} ${name}`, () =>
    project
      .units(["java", "scala", "groovy"].flatMap((extension) => project.filesNamed(`${name}.${extension}`)))
      .filter((unit) => packageOf(unit) === pack)
      .map(({ path }) => path),
  );
  return project.units(paths).flatMap(({ entities }) => entities.get(name) ?? []);
}

function kotlinFiles({ project, names }: Resolver, packages: readonly string[], name: string): Unit[] {
  names.add(name);
  const usualFile = `${name.replace(/Kt$/, "")}.kt`;
  return pathsIn(project.declarers("jvm", name, usualFile), hashesOf(packages)).map((path) =>
    project.unit(path),
  );
}

/** The class that holds a Kotlin file's functions and properties. */
function facade(files: readonly Unit[]): Module {
  return {
    paths: files.map(({ path }) => path),
    member: (name) => files.flatMap((unit) => topLevelIn(unit, name))[0],
  };
}

function facadeOf({ path }: Unit): string {
  const stem = stemOf(path);
  return `${stem.charAt(0).toUpperCase()}${stem.slice(1)}Kt`;
}

function isPrivate({ signature }: CodeSymbol): boolean {
  return /^(?:@[\w.:]+(?:\([^()]*\))? )*(?:\w+ )*?private /.test(signature);
}
