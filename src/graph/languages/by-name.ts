import { isCapitalised, snakeCase } from "../../core/naming.js";
import { baseName, extensionOf, folderOf } from "../../core/paths.js";
import type { Linker, Module } from "../linker.js";
import { nearestTo, pathFrom } from "../locations.js";
import type { Project } from "../project.js";
import { type Entity, isMember, type Unit } from "../unit.js";

/** Folders that languages search by convention. */
const LOAD_PATH = /^(lib|src|lua|)$/;

/** The linker for languages without rules of their own. It matches imports and types to files by name. */
export const byName: Linker = {
  locate({ project }, unit, { source, names }): Module {
    const sources = names.flatMap(({ name }) => (name === "*" ? [] : `${source}.${name}`));
    const named = sources.flatMap((each) => fileFor(project, unit, each) ?? []);
    const paths = named.length > 0 ? named : [fileFor(project, unit, source) ?? []].flat();
    const isWildcard = names.some(({ name, alias }) => name === "*" && alias === undefined);
    const member = (name: string): Entity | undefined =>
      paths
        .flatMap((path) => project.unit(path).endingIn(name))
        .find((entity) => !(isWildcard && isMember(entity)));
    return { paths, isGuessed: true, member };
  },
  ambient({ project }, unit, name): Entity | undefined {
    const types = unitsNamedAfter(project, unit, name).flatMap((each) => each.endingIn(name).slice(0, 1));
    const neighbours = types.filter((type) => folderOf(type.unit.path) === folderOf(unit.path));
    return [types, neighbours].find(({ length }) => length === 1)?.[0];
  },
  // Elixir's `Shop.Cart` is in a different file from `Shop`.
  memberElsewhere: ({ project }, owner, name) =>
    unitsNamedAfter(project, owner.unit, name)
      .map(({ entities }) => entities.get(`${owner.name}.${name}`))
      .find(Boolean),
  isGuesswork: true,
  findsMembersAlone: true,
};

function unitsNamedAfter(project: Project, user: Unit, name: string): Unit[] {
  return isCapitalised(name) ? project.units(filesNamedAfter(project, name, extensionOf(user.path))) : [];
}

/** `OrderLine` is expected in `OrderLine.scala` or `order_line.ex`. */
function filesNamedAfter(project: Project, name: string, extension: string): string[] {
  return [...new Set([name, snakeCase(name)])].flatMap((each) => project.filesNamed(each + extension));
}

function fileFor(project: Project, { path: importer }: Unit, source: string): string | undefined {
  const extension = extensionOf(importer);
  const beside = pathFrom(folderOf(importer), source.replace(/^\//, ""));
  const exact = [beside, beside + extension].find((path) => path !== importer && project.has(path));
  if (exact !== undefined) return exact;

  // A script's path often starts with a variable, so only the last parts are compared.
  const isFile = source.includes("/") || extensionOf(source) === extension;
  const suffix = isFile ? extensionOf(source) : "";
  const parts = source
    .slice(0, source.length - suffix.length)
    .split(isFile ? "/" : ".")
    .reverse();
  const [name = ""] = parts;
  const candidates = filesNamedAfter(project, name, suffix || extension);
  const fits = (path: string): boolean => {
    const folder = baseName(folderOf(path));
    if (parts.length === 1) return LOAD_PATH.test(folder);
    if (suffix !== "" || fold(folder) === fold(parts[1])) return true;
    const namespace = project.units([path])[0]?.outline.namespace;
    return namespace !== undefined && fold(namespace) === fold(parts.slice(1).reverse().join(""));
  };
  return nearestTo(
    importer,
    candidates.filter((path) => path !== importer && fits(path)),
  )[0];
}

function fold(name = ""): string {
  return name.replace(/[\W_]/g, "").toLowerCase();
}
