import { baseName, folderOf } from "../../core/paths.js";
import { isModule, type Linker, type Meaning, OUTSIDE_MODULE } from "../linker.js";
import { nearestTo, pathFrom, plainModule, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import type { Resolver } from "../resolver.js";
import { type Entity, outerName, symbolsOf, type Unit } from "../unit.js";

/** Where builds usually tell the compiler to look. */
const INCLUDE_FOLDERS = ["", "include", "inc", "src", "lib"];

export const c: Linker = {
  locate({ project }, unit, { source }): Meaning {
    const found = project.memo(`include ${folderOf(unit.path)}\0${source}`, () =>
      findHeader(project, unit.path, source),
    );
    if (!found) return OUTSIDE_MODULE;
    if (found.isGuessed) return plainModule(found.path, true);
    // What the header includes in turn is left to guesses: in a large tree that is thousands of files.
    return { paths: [found.path], member: (name) => project.unit(found.path).entities.get(name) };
  },
  ambient(resolver, unit, name, owner): Entity | undefined {
    const units = withHeaders(resolver, unit);
    for (let scope = owner; scope !== ""; scope = outerName(scope)) {
      const found = definedIn(units, `${scope}.${name}`);
      if (found) return found;
    }
    return units.flatMap((each) => each.endingIn(name)).find(isUnscoped);
  },
  // A namespace is opened again in every file.
  memberElsewhere: (resolver, { name: owner }, name, user) =>
    definedIn(withHeaders(resolver, user), `${owner}.${name}`),
};

function withHeaders(resolver: Resolver, unit: Unit): Unit[] {
  const headers = unit.wildcards.map((from) => resolver.locate(unit, from));
  return [
    unit,
    ...headers
      .flatMap((each) => (isModule(each) && !each.isGuessed ? each.paths : []))
      .map((path) => resolver.project.unit(path)),
  ];
}

function definedIn(units: readonly Unit[], name: string): Entity | undefined {
  return units.find(({ entities }) => entities.has(name))?.entities.get(name);
}

/** Macros and an enum's constants are named without what they stand in. */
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
