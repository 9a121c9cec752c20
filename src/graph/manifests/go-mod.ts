import { groupBy } from "../../core/collections.js";
import { folderOf, joinPath } from "../../core/paths.js";
import { Lines } from "../../text/lines.js";
import { nearestTo, pathFrom, upwardsFrom } from "../locations.js";
import type { Project } from "../project.js";
import { brokenManifest, slashed } from "./read.js";

/** An import path, and the folder that it maps to. */
interface Mount {
  manifest: string;
  prefix: string;
  folder: string;
}

const LOCAL_REPLACEMENT =
  /^[ \t]*(?:replace[ \t]+)?"?([^\s"]+)"?(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(?:"(\.[^"\n]*)"|(\.\S*))/gm;

/** The module's path in the text of a `go.mod`. */
export function goModuleOf(text: string): string | undefined {
  return /^[ \t]*module(?:[ \t]*\(\s*|[ \t]+)"?([^\s"]+)/m.exec(text)?.[1];
}

/** Lists the folders that an import path can refer to, likeliest first. */
export function goFoldersOf(project: Project, importer: string, path: string): string[] {
  const { byPrefix, homes } = project.memo("go modules", () => {
    const mounts = mountsOf(project);
    const homes = new Set(mounts.map(({ manifest }) => folderOf(manifest)));
    return { byPrefix: groupBy(mounts, ({ prefix }) => prefix), homes };
  });
  const matching = upwardsFrom(path).flatMap((prefix) => byPrefix.get(prefix) ?? []);
  const manifests = matching.map(({ manifest }) => manifest);
  const near = new Set(nearestTo(importer, manifests));
  const folders = matching
    .sort(
      (a, b) =>
        b.prefix.length - a.prefix.length || Number(near.has(b.manifest)) - Number(near.has(a.manifest)),
    )
    .map(({ prefix, folder }) => joinPath(folder, path.slice(prefix.length).replace(/^\//, "")));
  const above = upwardsFrom(folderOf(importer)).filter((folder) => homes.has(folder));
  return [...folders, ...above.map((home) => joinPath(home, `vendor/${path}`))];
}

function mountsOf(project: Project): Mount[] {
  const manifests = project.filesNamed("go.mod");
  return project.texts(manifests).flatMap((text, index) => {
    const manifest = manifests[index] ?? "";
    const folder = folderOf(manifest);
    const name = goModuleOf(text);
    // An empty `go.mod` is valid: it only keeps its folder out of the surrounding module.
    const directive = name === undefined ? text.search(/^[ \t]*\w/m) : -1;
    if (directive >= 0)
      project.warn(brokenManifest(manifest, new Lines(text).lineAt(directive), "no module is named"));
    const replaced = Array.from(text.matchAll(LOCAL_REPLACEMENT), ([, prefix = "", quoted, bare = ""]) => ({
      manifest,
      prefix,
      folder: pathFrom(folder, slashed(quoted ?? bare)),
    }));
    // The standard library's packages have no prefix.
    return name === undefined
      ? replaced
      : [{ manifest, prefix: name === "std" ? "" : name, folder }, ...replaced];
  });
}
