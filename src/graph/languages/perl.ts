import { isCapitalised } from "../../core/naming.js";
import { firstOf, isEntity, type Linker, type Meaning, OUTSIDE_MODULE, type Resolver } from "../linker.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";
import { fileBeside, fileEndingIn, fileModule, type Lookup } from "./file-modules.js";
import { chainAt } from "./namespaces.js";

const inFile: Lookup = (_resolver, unit, name) =>
  unit.endingIn(name).find((entity) => symbolsOf(entity).some(({ kind }) => kind !== "module"));

function fileOf({ project }: Resolver, user: Unit, parts: readonly string[]): string | undefined {
  return fileEndingIn(project, user, `${parts.join("/")}.pm`);
}

/** `Shop::Cart` is in the file that uses it, or in `Shop/Cart.pm`. */
function packageNamed(resolver: Resolver, user: Unit, parts: readonly string[]): Entity | undefined {
  const name = parts.join(".");
  resolver.names.add(name);
  const path = user.entities.has(name) ? user.path : fileOf(resolver, user, parts);
  return path === undefined ? undefined : resolver.project.unit(path).entities.get(name);
}

export const perl: Linker = {
  locate(resolver, unit, { source }): Meaning {
    const parts = source.split("::");
    const path = source.includes(".")
      ? (fileBeside(resolver.project, unit, source) ?? fileEndingIn(resolver.project, unit, source))
      : packageNamed(resolver, unit, parts)?.unit.path;
    return path === undefined ? OUTSIDE_MODULE : fileModule(resolver, path, inFile);
  },
  term(resolver, unit, index, usual): Meaning | undefined {
    const chain = chainAt(unit, index);
    return (chain?.every(isCapitalised) ? packageNamed(resolver, unit, chain) : undefined) ?? usual();
  },
  memberElsewhere(resolver, { unit }, name): Entity | undefined {
    resolver.names.add("SUPER");
    const inherited = firstOf(unit.aliases.get("SUPER") ?? [], ({ from }) => {
      const parent = packageNamed(resolver, unit, from.source.split("::"));
      return name === "SUPER" ? parent : resolver.member(parent, name);
    });
    return isEntity(inherited) ? inherited : undefined;
  },
  needsSelf: true,
  findsMembersAlone: true,
};
