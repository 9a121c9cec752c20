import { baseName, folderOf } from "../../core/paths.js";
import { firstOf, isEntity, type Linker, type Meaning, type Module, type Resolver } from "../linker.js";
import { nearestTo, pathFrom } from "../locations.js";
import type { Project } from "../project.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";

// Helpers for the linkers of languages in which a file is a module.

/** Finds a name in an imported file. */
export type Lookup = (resolver: Resolver, unit: Unit, name: string) => Meaning | undefined;

/** The lookup for a language in which importing a file also brings in that file's imports. */
export const inScope: Lookup = (resolver, unit, name) => resolver.topLevel(unit, name);

export function fileModule(resolver: Resolver, path: string, lookUp: Lookup, isGuessed = false): Module {
  return { paths: [path], isGuessed, member: (name) => lookUp(resolver, resolver.project.unit(path), name) };
}

/** Resolves a path relative to the importer's folder. */
export function fileBeside(project: Project, { path: importer }: Unit, source: string): string | undefined {
  const path = pathFrom(folderOf(importer), source);
  return project.has(path) ? path : undefined;
}

/** Finds the nearest file whose path has this ending, which approximates a search path set by the build. */
export function fileEndingIn(project: Project, { path: importer }: Unit, ending: string): string | undefined {
  const fits = (path: string): boolean => path !== importer && `/${path}`.endsWith(`/${ending}`);
  return nearestTo(importer, project.filesNamed(baseName(ending)).filter(fits))[0];
}

/** Finds a top-level name, or a member that is used without its type, as Haskell's constructors are. */
export function unqualifiedIn(
  unit: Unit,
  name: string,
  isUnqualified: (owner: string) => boolean,
): Entity | undefined {
  const { symbols } = unit.outline;
  return unit.endingIn(name).find((entity) =>
    symbolsOf(entity).some(({ container }) => {
      const owner = symbols[container ?? -1];
      return !owner || isUnqualified(owner.kind);
    }),
  );
}

/** Finds a name's first meaning in the modules that a file re-exports. */
export function reexportedBy(resolver: Resolver, unit: Unit, name: string): Meaning | undefined {
  const sources = new Set(
    [...unit.exportsNamed(name), ...unit.exportsNamed("*")].map(({ source }) => source),
  );
  const passed = unit.outline.imports.filter(
    ({ source, names }) => sources.has(source) || names.some(({ alias }) => alias && sources.has(alias)),
  );
  const found = firstOf(passed, (from) => resolver.member(resolver.locate(unit, from), name));
  return isEntity(found) ? found : undefined;
}

/** Resolves a mention of an alias, recognised by its signature, to the aliased symbol. */
export function followingAliases(alias: RegExp): NonNullable<Linker["term"]> {
  return (resolver, _unit, _index, usual) => {
    const found = usual();
    if (!isEntity(found) || !symbolsOf(found).every(({ signature }) => alias.test(signature))) return found;
    const target = firstOf(found.unit.typesOf(found), (term) => resolver.term(found.unit, term));
    return isEntity(target) ? target : found;
  };
}
