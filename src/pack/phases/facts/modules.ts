import { groupBy } from "../../../core/collections.js";
import { findPath } from "../../../core/lists.js";
import { compareText, folderOf } from "../../../core/paths.js";
import type { Link } from "../../../graph/graph.js";
import { isSource } from "../facets.js";
import type { Ground } from "../phase.js";
import { surest } from "./links.js";

export interface LinkedModule {
  /** A folder of the same package, or the folder of another package. The root is `.`. */
  folder: string;
  /** The name of that other package. */
  package?: string;
  /** How many of its files are linked. */
  files: number;
}

/** What the best files of one folder are linked to, the most linked first. Tests do not count. */
export interface ModuleLinks {
  folder: string;
  files: string[];
  dependsOn: LinkedModule[];
  usedBy: LinkedModule[];
}

export async function moduleLinks(ground: Ground): Promise<ModuleLinks[]> {
  const { graph, leadFiles } = ground;
  const modules: ModuleLinks[] = [];
  for (const [folder, own] of groupBy(leadFiles, ({ path }) => folderOf(path))) {
    const files = own.map(({ path }) => path);
    const around = (linksOf: (path: string) => Link[]): Promise<LinkedModule[]> =>
      modulesOf(
        files.flatMap((path) => surest(linksOf(path))),
        folder,
        ground,
      );
    const dependsOn = await around((path) => graph.dependenciesOf(path));
    const usedBy = await around((path) => graph.dependentsOf(path));
    if (dependsOn.length + usedBy.length > 0)
      modules.push({ folder: folder || ".", files, dependsOn, usedBy });
  }
  return modules;
}

async function modulesOf(
  links: readonly Link[],
  home: string,
  { surveyor, isInPlay }: Ground,
): Promise<LinkedModule[]> {
  const { packages, selection } = surveyor;
  const homePackage = await packages.ownerOf(home);
  const modules = new Map<string, LinkedModule>();
  for (const path of new Set(links.map((link) => link.path))) {
    if (folderOf(path) === home || !isSource({ path }) || !isInPlay(path) || !findPath(selection.scope, path))
      continue;
    const owner = await packages.ownerOf(folderOf(path));
    const other = owner?.folder === homePackage?.folder ? undefined : owner;
    const folder = (other?.folder ?? folderOf(path)) || ".";
    const files = (modules.get(folder)?.files ?? 0) + 1;
    modules.set(folder, { folder, ...(other && { package: other.name }), files });
  }
  return [...modules.values()].sort((a, b) => b.files - a.files || compareText(a.folder, b.folder));
}
