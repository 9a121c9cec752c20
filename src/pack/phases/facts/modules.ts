import { groupBy } from "../../../core/collections.js";
import { findPath } from "../../../core/lists.js";
import { compareText, folderOf } from "../../../core/paths.js";
import type { Link } from "../../../graph/graph.js";
import { isSourceOrExample } from "../facets.js";
import type { PhaseContext } from "../phase.js";
import type { LinkedModule, ModuleLinks } from "./facts.js";
import { mostConfident } from "./links.js";

export async function moduleLinks(context: PhaseContext): Promise<ModuleLinks[]> {
  const { graph, seedFiles } = context;
  const modules: ModuleLinks[] = [];
  for (const [folder, own] of groupBy(seedFiles, ({ path }) => folderOf(path))) {
    const files = own.map(({ path }) => path);
    const around = (linksOf: (path: string) => Link[]): Promise<LinkedModule[]> =>
      modulesOf(
        files.flatMap((path) => mostConfident(linksOf(path))),
        folder,
        context,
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
  { packContext, isEligible }: PhaseContext,
): Promise<LinkedModule[]> {
  const { packages, selection } = packContext;
  const homePackage = await packages.ownerOf(home);
  const modules = new Map<string, LinkedModule>();
  for (const path of new Set(links.map((link) => link.path))) {
    if (
      folderOf(path) === home ||
      !isSourceOrExample({ path }) ||
      !isEligible(path) ||
      !findPath(selection.scope, path)
    )
      continue;
    const owner = await packages.ownerOf(folderOf(path));
    const other = owner?.folder === homePackage?.folder ? undefined : owner;
    const folder = (other?.folder ?? folderOf(path)) || ".";
    const files = (modules.get(folder)?.files ?? 0) + 1;
    modules.set(folder, { folder, ...(other && { package: other.name }), files });
  }
  return [...modules.values()].sort((a, b) => b.files - a.files || compareText(a.folder, b.folder));
}
