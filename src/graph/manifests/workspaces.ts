import { groupBy } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { folderOf, isWithin } from "../../core/paths.js";
import { nearestTo } from "../locations.js";
import type { Project } from "../project.js";
import { type Fields, fieldsOf, manifestsNamed, textOf } from "./read.js";

interface PackagePath {
  folder: string;
  manifest: Fields;
  /** A subpath such as `.` or `./client`. */
  subpath: string;
}

/** The package of this repository that a bare specifier names. No `node_modules` is needed to find it. */
export function workspacePackage(
  project: Project,
  importer: string,
  specifier: string,
): PackagePath | undefined {
  const manifests = manifestsNamed(project, "package.json");
  const byName = project.memo("packages", () =>
    groupBy(manifests.keys(), (path) => textOf(manifests.get(path)?.name)),
  );
  const name = packageNameOf(specifier);
  const candidates = (byName.get(name) ?? []).filter((path) => {
    const { dependencies, devDependencies } = manifests.get(path) ?? {};
    // An example is often named after the library that it uses, and a fixture after
    // the library that it imitates.
    if ([dependencies, devDependencies].some((each) => isPublishedVersion(fieldsOf(each)[name])))
      return false;
    return roleOf(path) === "data" || isWithin(importer, folderOf(folderOf(folderOf(path))));
  });
  const [path] = nearestTo(importer, candidates);
  if (path === undefined) return undefined;
  return {
    folder: folderOf(path),
    manifest: manifests.get(path) ?? {},
    subpath: `.${specifier.slice(name.length)}`,
  };
}

export function packageNameOf(specifier: string): string {
  return /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "";
}

function isPublishedVersion(version: unknown): boolean {
  return typeof version === "string" && !/^(workspace|link|file):/.test(version);
}
