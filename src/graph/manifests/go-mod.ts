import { folderOf, isWithin, joinPath } from "../../core/paths.js";
import { nearestTo, pathFrom } from "../locations.js";
import type { Project } from "../project.js";

/** An import path, and the folder that it stands for. */
interface Mount {
  manifest: string;
  prefix: string;
  folder: string;
}

/** The module's path in the text of a `go.mod`. */
export function goModuleOf(text: string): string | undefined {
  return /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(text)?.[1];
}

/** The folders that an import path can stand for, the likeliest first. */
export function goFoldersOf(project: Project, importer: string, path: string): string[] {
  const mounts = project.memo("go modules", () => mountsOf(project));
  const matching = mounts.filter(({ prefix }) => isWithin(path, prefix));
  const near = new Set(
    nearestTo(
      importer,
      matching.map(({ manifest }) => manifest),
    ),
  );
  const folders = matching
    .sort(
      (a, b) =>
        b.prefix.length - a.prefix.length || Number(near.has(b.manifest)) - Number(near.has(a.manifest)),
    )
    .map(({ prefix, folder }) => joinPath(folder, path.slice(prefix.length).replace(/^\//, "")));
  const homes = mounts.map(({ manifest }) => folderOf(manifest)).filter((home) => isWithin(importer, home));
  return [
    ...folders,
    ...homes.sort((a, b) => b.length - a.length).map((home) => joinPath(home, `vendor/${path}`)),
  ];
}

function mountsOf(project: Project): Mount[] {
  const manifests = project.filesNamed("go.mod");
  return project.texts(manifests).flatMap((text, index) => {
    const manifest = manifests[index] ?? "";
    const folder = folderOf(manifest);
    const name = goModuleOf(text);
    const replaced = Array.from(
      text.matchAll(/^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)/gm),
      ([, prefix = "", target = ""]) => ({ manifest, prefix, folder: pathFrom(folder, target) }),
    );
    // The standard library's packages have no prefix.
    return name === undefined
      ? replaced
      : [{ manifest, prefix: name === "std" ? "" : name, folder }, ...replaced];
  });
}
