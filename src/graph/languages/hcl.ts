import { folderOf } from "../../core/paths.js";
import {
  isModule,
  type Linker,
  type Meaning,
  type Module,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { pathFrom } from "../locations.js";
import type { Entity, Unit } from "../unit.js";
import { chainAt, termAt } from "./namespaces.js";

/** A folder is a module, and an expression names its blocks by their addresses. */
export const hcl: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    if (!source.startsWith(".")) return OUTSIDE_MODULE;
    const module = moduleIn(resolver, pathFrom(folderOf(unit.path), source));
    return module.paths.length > 0 ? module : undefined;
  },
  term(resolver, unit, index): Meaning | undefined {
    const chain = chainAt(unit, index) ?? [termAt(unit, index)[0]];
    const [type, label = "", ...rest] = chain;
    const own = moduleIn(resolver, folderOf(unit.path), unit);
    if (type !== "module" || rest.length === 0)
      return (chain.length > 1 && own.member(chain.join("."))) || OUTSIDE;
    resolver.names.add(label);
    const call = own.member(`module.${label}`);
    const [alias] = call?.unit.aliases.get(label) ?? [];
    const called = call && alias && resolver.locate(call.unit, alias.from);
    const address = rest.length === 1 ? ["output", ...rest] : rest;
    return (isModule(called) && called.paths.length > 0 && called.member(address.join("."))) || OUTSIDE;
  },
};

interface Folder extends Module {
  member(address: string): Entity | undefined;
}

/** `user` sees its own blocks, even if it is not a Terraform file. */
function moduleIn({ project, names }: Resolver, folder: string, user?: Unit): Folder {
  const paths = project.filesIn(folder).filter((path) => /\.(?:tf|tofu|pkr\.hcl)$/.test(path));
  const member = (address: string): Entity | undefined => {
    names.add(address);
    return (
      user?.entities.get(address) ??
      project
        .units(paths)
        .find(({ entities }) => entities.has(address))
        ?.entities.get(address)
    );
  };
  return { paths, member };
}
