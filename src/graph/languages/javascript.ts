import { folderOf, joinPath } from "../../core/paths.js";
import {
  firstOf,
  isModule,
  type Linker,
  type Meaning,
  type Module,
  OUTSIDE,
  OUTSIDE_MODULE,
  type Resolver,
} from "../linker.js";
import { pathFrom, upwardsFrom } from "../locations.js";
import { packageFileAt, scriptAt } from "../manifests/package-json.js";
import { manifestAt } from "../manifests/read.js";
import { aliasesOf } from "../manifests/tsconfig.js";
import { workspacePackage } from "../manifests/workspaces.js";
import type { Project } from "../project.js";
import type { Unit } from "../unit.js";

export const javascript: Linker = {
  locate: (resolver, unit, { source }) => moduleAt(resolver, unit, source),
  // A script without imports or exports shares its globals with other scripts.
  ambient: (_resolver, { outline }) =>
    outline.imports.length + outline.exports.length > 0 ? OUTSIDE : undefined,
  needsSelf: true,
};

function moduleAt(resolver: Resolver, unit: Unit, source: string): Meaning | undefined {
  const { project } = resolver;
  // Bundlers allow a query, as in `./icon.svg?raw`.
  const specifier = source.replace(/\?.*/s, "");
  const { path, isInside } = project.memo(`script ${folderOf(unit.path)}\0${specifier}`, () =>
    findFile(project, unit.path, specifier),
  );
  if (path === undefined) return isInside ? undefined : OUTSIDE_MODULE;
  const exported = (name: string): Meaning | undefined => exportOf(resolver, project.unit(path), name);
  const module: Module = {
    paths: [path],
    // In CommonJS the module and its default export are one thing.
    member: (name) =>
      exported(name) ?? (name === "default" ? module : resolver.member(exported("default"), name)),
    callee: () => exported("default"),
  };
  return module;
}

function findFile(
  project: Project,
  importer: string,
  specifier: string,
): { path?: string; isInside: boolean } {
  const folder = folderOf(importer);
  const exists = (path: string): boolean => project.has(path);
  const fileAt = (path: string, isFolder = false): string | undefined => {
    const found = scriptAt(path, exists, isFolder);
    if (found && folderOf(found) !== path) return found;
    const manifest = manifestAt(project, joinPath(path, "package.json"));
    return (manifest && packageFileAt(path, manifest, ".", exists)) ?? found;
  };
  if (/^\.\.?(\/|$)/.test(specifier))
    return { path: fileAt(pathFrom(folder, specifier), /(^|\/)\.*$/.test(specifier)), isInside: true };

  const { candidates, isClaimed } = aliasesOf(project, folder, specifier);
  for (const candidate of candidates) {
    const path = fileAt(candidate);
    if (path) return { path, isInside: true };
  }
  const owner = upwardsFrom(folder).find((each) => exists(joinPath(each, "package.json"))) ?? "";
  // SvelteKit declares `$lib` in a config that it generates.
  if (/^\$lib(\/|$)/.test(specifier))
    return { path: fileAt(pathFrom(owner, "src", specifier.slice(1))), isInside: true };
  const home = specifier.startsWith("#")
    ? {
        folder: owner,
        manifest: manifestAt(project, joinPath(owner, "package.json")) ?? {},
        subpath: specifier,
      }
    : workspacePackage(project, importer, specifier);
  const path = home && packageFileAt(home.folder, home.manifest, home.subpath, exists);
  return { path, isInside: isClaimed || home !== undefined };
}

/** Follows re-exports to where a name is defined. */
function exportOf(resolver: Resolver, unit: Unit, name: string): Meaning | undefined {
  return resolver.once(unit, `export ${name}`, () => {
    const [entry] = unit.exportsNamed(name);
    if (entry && entry.source === undefined) return resolver.topLevel(unit, entry.local ?? name);
    if (entry?.source !== undefined) {
      const module = moduleAt(resolver, unit, entry.source);
      return entry.local === "*" ? module : resolver.member(module, entry.local ?? name);
    }
    const passedOn = name === "default" ? [] : unit.exportsNamed("*");
    return firstOf(passedOn, ({ source = "" }) => {
      const module = moduleAt(resolver, unit, source);
      const path = isModule(module) ? module.paths[0] : undefined;
      return path === undefined
        ? resolver.member(module, name)
        : exportOf(resolver, resolver.project.unit(path), name);
    });
  });
}
