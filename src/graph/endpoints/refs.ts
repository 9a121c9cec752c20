import type { FileName, Ref } from "../../core/endpoints.js";
import { baseName, folderOf } from "../../core/paths.js";
import { isEntity, isModule, type Meaning, type Module } from "../linker.js";
import { nearestTo, pathFrom, plainModule } from "../locations.js";
import type { NameResolver } from "../resolver.js";
import { type Entity, isType, type Unit } from "../unit.js";

/** Resolves a reference within the corpus. Only the module of a `FileName` may be `isGuessed`. */
export function follow(resolver: NameResolver, unit: Unit, ref: Ref): Entity | Module | undefined {
  let meaning: Meaning | undefined;
  resolver.project.attempt(() => {
    if (typeof ref === "number") meaning = resolver.term(unit, ref);
    else if (typeof ref === "string") meaning = unit.entities.get(ref);
    else meaning = "module" in ref ? moduleNamed(resolver, unit, ref.module) : fileNamed(resolver, unit, ref);
  });
  return isEntity(meaning) || (isModule(meaning) && meaning.paths.length > 0) ? meaning : undefined;
}

/**
 * In `shop.pay.Card.charge`, the longest prefix that names a module is the module, and the rest are members.
 */
function moduleNamed(resolver: NameResolver, unit: Unit, source: string): Meaning | undefined {
  const names = source.includes("/") ? [source] : source.split(".");
  for (let count = names.length; count > 0; count--) {
    const module = resolver.locate(unit, { source: names.slice(0, count).join("."), names: [], line: 1 });
    if (isModule(module) && module.paths.length > 0)
      return names.slice(count).reduce<Meaning | undefined>((to, name) => resolver.member(to, name), module);
  }
  return undefined;
}

function fileNamed(resolver: NameResolver, unit: Unit, name: FileName): Meaning | undefined {
  const { project } = resolver;
  const { file, endings = [""], member } = name;
  const start = `/${/^\.\.?\//.test(file) ? pathFrom(folderOf(unit.path), file) : file}`;
  const found = endings.flatMap((ending) =>
    project.filesNamed(baseName(start) + ending).filter((path) => `/${path}`.endsWith(start + ending)),
  );
  const near = nearestTo(unit.path, found);
  const [first] = near;
  if (first === undefined) return undefined;
  if (member !== undefined) return memberOf(resolver, project.unit(first), member);
  // One view can have a file for each format.
  const paths = near.filter((path) => folderOf(path) === folderOf(first));
  return { ...plainModule(first, paths.length < near.length), paths };
}

function memberOf(resolver: NameResolver, unit: Unit, name: string): Entity | undefined {
  resolver.names.add(name);
  const [own] = unit.endingIn(name);
  if (own) return own;
  const types = [...unit.entities.values()].filter(isType);
  return types.map((type) => resolver.member(type, name)).find(isEntity);
}
