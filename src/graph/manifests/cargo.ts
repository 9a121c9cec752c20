import { getOrCreate } from "../../core/collections.js";
import { folderOf } from "../../core/paths.js";
import { nearestTo, pathFrom } from "../locations.js";
import type { Project } from "../project.js";
import { type Fields, fieldsOf, manifestsNamed, slashed, textOf } from "./read.js";

/** The root file of a package's library. */
export function libraryOf(folder: string, manifest: Fields): string {
  return pathFrom(folder, slashed(textOf(fieldsOf(manifest.lib).path) ?? "src/lib.rs"));
}

/** The root file of the library that code calls by this name, if it is in the repository. */
export function crateRootOf(project: Project, importer: string, name: string): string | undefined {
  const roots = project.memo("crates", () => rootsByName(project)).get(name);
  return roots && nearestTo(importer, roots).find((path) => project.has(path));
}

function rootsByName(project: Project): Map<string, string[]> {
  const roots = new Map<string, string[]>();
  const spelt = (name: string): string => name.replaceAll("-", "_");
  const manifests = manifestsNamed(project, "Cargo.toml");
  for (const [path, manifest] of manifests) {
    const name = textOf(fieldsOf(manifest.lib).name) ?? textOf(fieldsOf(manifest.package).name);
    if (name) getOrCreate(roots, spelt(name), () => []).push(libraryOf(folderOf(path), manifest));
  }
  // A dependency can be given another name.
  for (const manifest of manifests.values()) {
    const tables = [
      manifest.dependencies,
      manifest["dev-dependencies"],
      fieldsOf(manifest.workspace).dependencies,
    ];
    for (const [name, dependency] of tables.flatMap((table) => Object.entries(fieldsOf(table)))) {
      const original = roots.get(spelt(textOf(fieldsOf(dependency).package) ?? ""));
      if (original && !roots.has(spelt(name))) roots.set(spelt(name), original);
    }
  }
  return roots;
}
