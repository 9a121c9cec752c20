import { groupBy } from "../../core/collections.js";
import { baseName, folderOf, joinPath } from "../../core/paths.js";
import {
  isModule,
  type Linker,
  type Meaning,
  type Module,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { nearestTo, pathFrom, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import type { Unit } from "../unit.js";

const SPELLINGS = ["/__init__.py", "/__init__.pyi", ".py", ".pyi"];
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
const SOURCE_FOLDERS = ["", "src", "lib"];

export const python: Linker = {
  locate: (resolver, unit, { source, names }) =>
    moduleAt(
      resolver,
      unit,
      source,
      names.map(({ name }) => name),
    ),
  ambient: (resolver, unit, name) => {
    // `import os.path` binds `os`.
    const byFirstName = resolver.project.memo(`python aliases ${unit.path}`, () =>
      groupBy(unit.aliases.keys(), (alias) => alias.slice(0, alias.indexOf(".") + 1)),
    );
    const dotted = byFirstName.get(`${name}.`)?.[0];
    if (dotted === undefined) return unit.wildcards.length > 0 ? undefined : OUTSIDE;
    return moduleAt(resolver, unit, name, [dotted.slice(name.length + 1).replaceAll(".", "/")]);
  },
  needsSelf: true,
  importsModules: true,
};

/** `inside` lists the imported names, which identify a package that has no `__init__.py`. */
function moduleAt(
  resolver: Resolver,
  unit: Unit,
  source: string,
  inside: readonly string[],
): Meaning | undefined {
  const { project } = resolver;
  const folder = folderOf(unit.path);
  const dots = /^\.*/.exec(source)?.[0].length ?? 0;
  const relative = source.slice(dots).replaceAll(".", "/");
  const find = (module: string): string | undefined => {
    if (dots === 0) return project.memo(`python ${folder}\0${module}`, () => rootOf(project, folder, module));
    const root = pathFrom(folder, "../".repeat(dots - 1));
    return fileAt(project, joinPath(root, module)) && root;
  };
  for (const module of [relative, ...inside.map((name) => joinPath(relative, name))]) {
    const root = find(module);
    if (root !== undefined) return packageAt(resolver, joinPath(root, relative));
  }
  return dots > 0 || find(relative.split("/")[0] ?? "") !== undefined ? undefined : OUTSIDE_MODULE;
}

function packageAt(resolver: Resolver, place: string): Module {
  const { project } = resolver;
  const path = fileAt(project, place);
  return {
    paths: path ? [path] : [],
    member: (name) => {
      const unit = path ? project.unit(path) : undefined;
      // In a package's own file, `from . import auth` means its submodule. Looking
      // the name up there would loop.
      const isOwnModule = unit?.aliases.get(name)?.some(({ from, name: imported }) => {
        const source = resolver.locate(unit, from);
        return imported === name && isModule(source) && source.paths[0] === path;
      });
      const own = unit && !isOwnModule ? resolver.topLevel(unit, name) : undefined;
      const inner = joinPath(place, name);
      if (own && own !== OUTSIDE) return own;
      // A folder without `__init__.py` can hold more such folders.
      return fileAt(project, inner) || (!path && project.filesIn(inner).length > 0)
        ? packageAt(resolver, inner)
        : own;
    },
  };
}

function fileAt(project: Project, place: string): string | undefined {
  return SPELLINGS.map((each) => (place + each).replace(/^\//, "")).find((path) => project.has(path));
}

/**
 * Finds the folder on `sys.path` that holds a module. It is probably a folder above the importer, a project's
 * folder, or their `src`. It is never a package's own folder, so `shop/json.py` is not `json`.
 */
function rootOf(project: Project, folder: string, module: string): string | undefined {
  const candidates = SPELLINGS.flatMap((spelling) =>
    project
      .filesNamed(baseName(module) + spelling)
      .filter((path) => `/${path}`.endsWith(`/${module}${spelling}`))
      .map((path) => path.slice(0, Math.max(0, path.length - module.length - spelling.length - 1))),
  );
  const roots = new Set(
    candidates.filter((root) => root === "" || !project.has(joinPath(root, "__init__.py"))),
  );
  if (roots.size === 0) return undefined;
  const projects = MANIFESTS.flatMap((name) => project.filesNamed(name));
  const near = nearestTo(joinPath(folder, "_"), projects);
  return [...upwardsFrom(folder), ...[...near, ...projects].map(folderOf)]
    .flatMap((home) => SOURCE_FOLDERS.map((each) => joinPath(home, each)))
    .find((root) => roots.has(root));
}
