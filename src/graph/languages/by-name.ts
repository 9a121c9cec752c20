import { baseName, extensionOf, folderOf } from "../../core/paths.js";
import type { Linker, Module } from "../linker.js";
import { nearestTo, pathFrom } from "../locations.js";
import type { Project } from "../project.js";
import type { Unit } from "../unit.js";

/** Folders that languages search by convention. */
const LOAD_PATH = /^(lib|src|lua|app|)$/;

/** For languages without rules of their own. An import is matched to a file by its name, as a guess. */
export const byName: Linker = {
  locate({ project }, unit, { source, names }): Module {
    const sources = names.flatMap(({ name }) => (name === "*" ? [] : `${source}.${name}`));
    const named = sources.flatMap((each) => fileFor(project, unit, each) ?? []);
    const paths = named.length > 0 ? named : [fileFor(project, unit, source) ?? []].flat();
    return { paths, isGuessed: true, member: () => undefined };
  },
};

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
    .split(isFile ? "/" : /[.:\\]+/)
    .reverse();
  const [name = ""] = parts;
  const snakeCase = name.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();
  const candidates = [...new Set([name, snakeCase])].flatMap((each) =>
    project.filesNamed(each + (suffix || extension)),
  );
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
