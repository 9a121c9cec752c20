import { getOrCreate } from "../../core/collections.js";
import { baseName, folderOf } from "../../core/paths.js";
import { isModule, type Linker, type Meaning, OUTSIDE_MODULE, type Resolver } from "../linker.js";
import { nearestTo, pathFrom, plainModule, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import { type Entity, outerName, symbolsOf, type Unit } from "../unit.js";

/** Where builds usually tell the compiler to look. */
const INCLUDE_FOLDERS = ["", "include", "inc", "src", "lib"];

/** Caches each unit's visible headers, which nearly every lookup needs. */
const VISIBLE = new WeakMap<Resolver, Map<Unit, Unit[]>>();

export const c: Linker = {
  locate({ project }, unit, { source }): Meaning {
    const found = project.memo(`include ${folderOf(unit.path)}\0${source}`, () =>
      findHeader(project, unit.path, source),
    );
    return found ? plainModule(found.path, found.isGuessed) : OUTSIDE_MODULE;
  },
  ambient(resolver, unit, name, owner): Entity | undefined {
    const units = withHeaders(resolver, unit);
    for (let scope = owner; scope !== ""; scope = outerName(scope)) {
      const found = definedIn(units, `${scope}.${name}`);
      if (found) return found;
    }
    return definedIn(units, name) ?? units.flatMap((each) => each.endingIn(name)).find(isUnscoped);
  },
  // A namespace can be reopened in any file.
  memberElsewhere: (resolver, { name: owner }, name, user) =>
    definedIn(withHeaders(resolver, user), `${owner}.${name}`),
  findsMembersAlone: true,
};

/**
 * Only direct includes are read, since nested includes can be thousands of files.
 * Their names are left to guesses.
 */
function withHeaders(resolver: Resolver, unit: Unit): Unit[] {
  const known = VISIBLE.get(resolver) ?? new Map<Unit, Unit[]>();
  VISIBLE.set(resolver, known);
  return getOrCreate(known, unit, () => {
    const headers = unit.wildcards.map((from) => resolver.locate(unit, from));
    const paths = headers.flatMap((each) => (isModule(each) && !each.isGuessed ? each.paths : []));
    return [unit, ...resolver.project.units(paths)];
  });
}

function definedIn(units: readonly Unit[], name: string): Entity | undefined {
  return units.find(({ entities }) => entities.has(name))?.entities.get(name);
}

/** Macros and enum constants are used without their enclosing scope. */
function isUnscoped(entity: Entity): boolean {
  const { symbols } = entity.unit.outline;
  return symbolsOf(entity).some(
    ({ kind, container = -1 }) => kind === "macro" || symbols[container]?.kind === "enum",
  );
}

function findHeader(
  project: Project,
  importer: string,
  source: string,
): { path: string; isGuessed: boolean } | undefined {
  const namesakes = project.filesNamed(baseName(source));
  if (namesakes.length === 0) return undefined;
  const usual = upwardsFrom(folderOf(importer))
    .flatMap((folder) => INCLUDE_FOLDERS.map((each) => pathFrom(folder, each, source)))
    .find((path) => namesakes.includes(path));
  if (usual !== undefined) return { path: usual, isGuessed: false };
  const [path] = nearestTo(
    importer,
    namesakes.filter((each) => each.endsWith(`/${source}`)),
  );
  return path === undefined ? undefined : { path, isGuessed: true };
}
