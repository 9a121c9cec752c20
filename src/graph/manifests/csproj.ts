import type { Import } from "../../core/outline.js";
import { folderOf, joinPath } from "../../core/paths.js";
import { pathFrom, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import { slashed } from "./read.js";

/** MSBuild imports the nearest of each of these files into every project below it. */
const SHARED_FILES = ["Directory.Build.props", "Directory.Build.targets"];

/**
 * The namespaces that the web and worker SDKs import implicitly. Projects put their
 * own extension methods there.
 */
const IMPLICIT_USINGS = [
  ...["", ".Collections.Generic", ".IO", ".Linq", ".Net.Http", ".Threading", ".Threading.Tasks"].map(
    (name) => `System${name}`,
  ),
  ...["Builder", "Hosting", "Http", "Routing"].map((name) => `Microsoft.AspNetCore.${name}`),
  ...["Configuration", "DependencyInjection", "Hosting", "Logging"].map(
    (name) => `Microsoft.Extensions.${name}`,
  ),
].map((include) => ({ include, alias: undefined }));

/** The folder of the nearest `.csproj` above a file, or else the root. */
export function projectFolderOf(project: Project, path: string): string {
  const home = folderOf(path);
  return project.memo(
    `csharp project ${home}`,
    () => upwardsFrom(home).find((folder) => project.manifestsIn(folder, ".csproj").length > 0) ?? "",
  );
}

/** Converts a project's `<Using>` items and implicit usings to the equivalent `global using` imports. */
export function usingItemsOf(project: Project, folder: string): Import[] {
  const shared = SHARED_FILES.flatMap(
    (name) =>
      upwardsFrom(folder)
        .map((each) => joinPath(each, name))
        .find((path) => project.has(path)) ?? [],
  );
  const paths = [...project.manifestsIn(folder, ".csproj"), ...shared];
  const isImplicit = project.texts(paths).some((text) => /<ImplicitUsings>\s*(?:enable|true)/i.test(text));
  return [...(isImplicit ? IMPLICIT_USINGS : []), ...itemsIn(project, paths, "Using")].map(
    ({ include, alias }) => {
      if (alias === undefined) return { source: include, names: [{ name: "*" }], line: 0 };
      const dot = include.lastIndexOf(".");
      return {
        source: include.slice(0, Math.max(dot, 0)),
        names: [{ name: include.slice(dot + 1), alias }],
        line: 0,
      };
    },
  );
}

/** Lists the folders of a project and of all its direct and indirect references, nearest first. */
export function referencedFrom(project: Project, start: string): string[] {
  return project.memo(`csharp references ${start}`, () => {
    const folders = new Set([start]);
    for (const folder of folders) {
      for (const { include } of itemsIn(project, project.manifestsIn(folder, ".csproj"), "ProjectReference"))
        folders.add(folderOf(pathFrom(folder, slashed(include))));
    }
    return [...folders];
  });
}

function itemsIn(
  project: Project,
  paths: readonly string[],
  element: string,
): { include: string; alias: string | undefined }[] {
  const tags = new RegExp(`<!--[^]*?(?:-->|$)|<${element}\\s([^<>]*)>`, "g");
  return project.texts(paths).flatMap((text) =>
    [...text.matchAll(tags)].flatMap(([, attributes = ""]) => {
      const alias = /\bAlias\s*=\s*["']([^"']*)/.exec(attributes)?.[1];
      const includes = /\bInclude\s*=\s*["']([^"']*)/.exec(attributes)?.[1]?.split(";") ?? [];
      return includes.map((include) => ({ include: include.trim(), alias }));
    }),
  );
}
