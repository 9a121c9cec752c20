import { folderOf } from "../../core/paths.js";
import { BARE } from "../../core/uses.js";
import { firstOf, isEntity, type Linker, type Meaning, OUTSIDE_MODULE, type Resolver } from "../linker.js";
import { pathFrom, upwardsFrom } from "../locations.js";
import { type Entity, symbolsOf, type Unit } from "../unit.js";
import { fileBeside, fileModule, type Lookup } from "./file-modules.js";
import { termAt } from "./namespaces.js";
import { sharedNames, topLevelOf } from "./shared-names.js";

const classes = sharedNames("gdscript", (unit) =>
  topLevelOf(unit).filter(([, entity]) => /\bclass_name /.test(symbolsOf(entity)[0]?.signature ?? "")),
);

/** A script is a class, with or without a name. */
const inScript: Lookup = (resolver, unit, name) => {
  const [own] = classes.globalsOf(unit);
  const named = own && unit.entities.get(own.name);
  if (name === "new") return named ?? fileModule(resolver, unit.path, inScript);
  return resolver.member(named, name) ?? resolver.topLevel(unit, name);
};

export const gdscript: Linker = {
  locate(resolver, unit, { source }): Meaning | undefined {
    if (/^\w+(?:\.(?!gd$)\w+)*$/.test(source)) {
      const base = classes.find(resolver, unit, source);
      return base ? fileModule(resolver, base.unit.path, inScript) : OUTSIDE_MODULE;
    }
    if (/^(?!res:)\w+:|%|\/$/.test(source)) return OUTSIDE_MODULE;
    const path = resourceAt(resolver, unit, source);
    // Images and sounds are not in the corpus, so only a missing script is a broken import.
    if (path === undefined) return source.endsWith(".gd") ? undefined : OUTSIDE_MODULE;
    return fileModule(resolver, path, inScript);
  },
  ambient: (resolver, unit, name) => classes.find(resolver, unit, name) ?? autoloaded(resolver, unit, name),
  // A constant that preloads a script resolves to that script.
  term(resolver, unit, index, usual): Meaning | undefined {
    const [name, receiver] = termAt(unit, index);
    const [alias] = (receiver === BARE && unit.aliases.get(name)) || [];
    const script = alias?.from.source.endsWith(".gd") ? resolver.locate(unit, alias.from) : undefined;
    return script ?? usual();
  },
  memberElsewhere(resolver, { unit, name: owner }, name): Entity | undefined {
    if (classes.globalsOf(unit)[0]?.name !== owner) return undefined;
    const inherited = firstOf(unit.wildcards, (from) => resolver.member(resolver.locate(unit, from), name));
    return isEntity(inherited) ? inherited : undefined;
  },
  globalsOf: classes.globalsOf,
  findsMembersAlone: true,
};

function projectFileOf({ project }: Resolver, unit: Unit): string | undefined {
  return upwardsFrom(folderOf(unit.path))
    .map((folder) => pathFrom(folder, "project.godot"))
    .find((path) => project.has(path));
}

function resourceAt(resolver: Resolver, unit: Unit, source: string): string | undefined {
  if (!source.startsWith("res://")) return fileBeside(resolver.project, unit, source);
  const path = pathFrom(folderOf(projectFileOf(resolver, unit) ?? ""), source.slice("res://".length));
  return resolver.project.has(path) ? path : undefined;
}

/** A script that the project's settings load under a global name. */
function autoloaded(resolver: Resolver, unit: Unit, name: string): Meaning | undefined {
  const { project } = resolver;
  const settings = projectFileOf(resolver, unit);
  if (settings === undefined) return undefined;
  const scripts = project.memo(`autoloads ${settings}`, () => {
    const lines = project.texts([settings])[0]?.matchAll(/^(\w+)="\*(res:[^"\n]+\.gd)"/gm) ?? [];
    return new Map(Array.from(lines, ([, key, source]) => [key, source]));
  });
  const source = scripts.get(name);
  const path = source === undefined ? undefined : resourceAt(resolver, unit, source);
  return path === undefined ? undefined : fileModule(resolver, path, inScript);
}
