import { type Linker, type Meaning, OUTSIDE, OUTSIDE_MODULE } from "../linker.js";
import { type Entity, lastName, symbolsOf, type Unit } from "../unit.js";
import { fileBeside, fileModule, inScope } from "./file-modules.js";
import { sharedNames } from "./shared-names.js";

/**
 * An included file does not say which module includes it, so names are shared. A method
 * added to `Base` declares no name.
 */
const shared = sharedNames("julia", (unit) =>
  [...unit.entities.values()].flatMap((entity): [string, Entity][] =>
    isShared(unit, entity) ? [[lastName(entity.name), entity]] : [],
  ),
);

function isShared({ outline }: Unit, entity: Entity): boolean {
  return symbolsOf(entity).some(({ kind, container = -1 }) => {
    const owner = outline.symbols[container]?.kind;
    return owner === "enum" || (kind !== "method" && (owner === undefined || owner === "module"));
  });
}

function isJuliaModule(entity: Entity | undefined): entity is Entity {
  return entity !== undefined && symbolsOf(entity)[0]?.kind === "module";
}

export const julia: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    if (source.endsWith(".jl")) {
      const path = fileBeside(resolver.project, unit, source);
      if (path !== undefined) return fileModule(resolver, path, inScope);
      return source.includes("$") ? OUTSIDE_MODULE : undefined;
    }
    const module = shared.find(resolver, unit, lastName(source));
    if (!isJuliaModule(module)) return OUTSIDE_MODULE;
    return { paths: [module.unit.path], member: (name) => resolver.member(module, name) };
  },
  ambient: (resolver, unit, name) => shared.find(resolver, unit, name) ?? OUTSIDE,
  memberElsewhere: (resolver, owner, name) =>
    isJuliaModule(owner) ? shared.find(resolver, owner.unit, name) : undefined,
  globalsOf: shared.globalsOf,
  needsSelf: true,
};
