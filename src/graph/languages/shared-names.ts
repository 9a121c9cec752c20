import { roleOf } from "../../core/file-role.js";
import { extensionOf, folderOf, isWithin } from "../../core/paths.js";
import type { Global, Resolver } from "../linker.js";
import { nearestTo } from "../locations.js";
import type { Entity, Unit } from "../unit.js";
import { withParts } from "./namespaces.js";

// In R, Julia and PowerShell, the files of a package are loaded into one namespace and need not name one another.

/** A name with more declarers is left to a guess. */
const MAX_DECLARERS = 12;

export interface SharedNames {
  globalsOf(unit: Unit): Global[];
  /** Finds the definition nearest to the user. Equally near definitions are its variants. */
  find(resolver: Resolver, user: Unit, name: string): Entity | undefined;
}

/**
 * `sharedBy` lists a file's shared entities by name. `fold` normalises names, as a
 * case-insensitive language needs.
 */
export function sharedNames(
  family: string,
  sharedBy: (unit: Unit) => [name: string, entity: Entity][],
  fold = (name: string): string => name,
): SharedNames {
  const known = new WeakMap<Unit, Map<string, Entity>>();
  const namesIn = (unit: Unit): Map<string, Entity> => {
    const names = known.get(unit) ?? new Map(sharedBy(unit).map(([name, entity]) => [fold(name), entity]));
    known.set(unit, names);
    return names;
  };
  return {
    globalsOf: (unit) => Array.from(namesIn(unit), ([name, entity]) => ({ name, namespace: entity.name })),
    find({ project, names }, user, name): Entity | undefined {
      const declarers = project.declarers(family, fold(name), name + extensionOf(user.path));
      // What a test or an example defines is visible only in its own folder and below.
      const isVisible = (path: string): boolean =>
        roleOf(path) === "source" || isWithin(user.path, folderOf(path));
      const paths = nearestTo(user.path, [...new Set(declarers.map(({ path }) => path))].filter(isVisible));
      if (paths.length > MAX_DECLARERS) return undefined;
      project.units(paths);
      const found = paths.flatMap((path) => namesIn(project.unit(path)).get(fold(name)) ?? []);
      for (const entity of found) names.add(entity.name);
      // A file that is named after the definition is preferred.
      const first = found.find(({ unit }) => unit.path.includes(`/${name}.`)) ?? found[0];
      return first && withParts(first, found);
    },
  };
}

/** The entities at the top of a file. */
export function topLevelOf({ entities, outline }: Unit): [string, Entity][] {
  return [...entities].filter(([, { symbols }]) => outline.symbols[symbols[0] ?? -1]?.parent === undefined);
}
