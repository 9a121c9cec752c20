import { firstOf, isEntity, type Linker, type Meaning, OUTSIDE, OUTSIDE_MODULE } from "../linker.js";
import type { Entity, Unit } from "../unit.js";
import { fileEndingIn, fileModule, type Lookup, reexportedBy, unqualifiedIn } from "./file-modules.js";
import { termAt } from "./namespaces.js";

/** An instance's functions belong to its class, and do not declare names of their own. */
function definedIn(unit: Unit, name: string): Entity | undefined {
  return unqualifiedIn(unit, name, (owner) => owner !== "block");
}

const exported: Lookup = (resolver, unit, name) => {
  const isListed = unit.exportsNamed(name).length > 0;
  const own = definedIn(unit, name);
  // A member may be exported with its type, as in `Cart(..)`.
  if (own && (isListed || own.name !== name || unit.exportsNamed("*").length > 0)) return own;
  return (isListed ? resolver.topLevel(unit, name) : undefined) ?? reexportedBy(resolver, unit, name);
};

export const haskell: Linker = {
  locate(resolver, unit, { source }): Meaning {
    const ending = `${source.replaceAll(".", "/")}.hs`;
    const path = fileEndingIn(resolver.project, unit, ending);
    const isThatModule = path !== undefined && resolver.project.unit(path).outline.namespace === source;
    return isThatModule ? fileModule(resolver, path, exported) : OUTSIDE_MODULE;
  },
  // Several modules can share one qualifier.
  term(resolver, unit, index, usual): Meaning | undefined {
    const [name, receiver] = termAt(unit, index);
    const qualified = receiver < 0 ? undefined : unit.aliases.get(termAt(unit, receiver)[0]);
    if (!qualified) return usual();
    const found = firstOf(qualified, ({ from }) => resolver.member(resolver.locate(unit, from), name));
    return isEntity(found) ? found : OUTSIDE;
  },
  ambient: (_resolver, unit, name) => definedIn(unit, name) ?? OUTSIDE,
  needsSelf: true,
  findsMembersAlone: true,
};
