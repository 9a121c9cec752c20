import { hash32 } from "../core/hash.js";
import { baseName, extensionOf, folderOf } from "../core/paths.js";
import { webNamesOf } from "./manifests/web-names.js";

/**
 * A dependency key names something that linking looked at. A file is linked again when a change touches one
 * of its keys. A hash collision only causes some unnecessary linking.
 */
export const dependencyKey = {
  /** The extension is dropped, so that one key covers the search for `a.ts`, `a.tsx` and `a.js`. */
  file: (path: string): number => hash32(`file ${path.slice(0, path.length - extensionOf(path).length)}`) | 0,
  folder: (folder: string): number => hash32(`folder ${folder}`) | 0,
  name: (name: string): number => hash32(`name ${name}`) | 0,
  /** Covers lookups of names in a folder's Go files, but not the list of those files. */
  package: (folder: string): number => hash32(`package ${folder}`) | 0,
  /** Covers a folder's manifests that are named after their project, and none of its other files. */
  manifests: (folder: string): number => hash32(`manifests ${folder}`) | 0,
  /** Covers which files declare a global name, and in which namespaces. */
  global: (family: string, name: string): number => hash32(`global ${family} ${name}`) | 0,
};

/** Whether the file is a manifest that is named after its project. */
export function isNamedManifest(path: string): boolean {
  return /\.(csproj|gemspec)$/.test(path);
}

/**
 * Returns the keys that a file touches when it is added or removed, or its public interface changes. The keys
 * of its package and its globals are handled separately.
 */
export function keysTouchedBy(path: string): number[] {
  return [
    dependencyKey.file(path),
    dependencyKey.folder(folderOf(path)),
    ...lookupNamesOf(path).map(dependencyKey.name),
    ...(isNamedManifest(path) ? [dependencyKey.manifests(folderOf(path))] : []),
  ];
}

/**
 * Returns the names by which a file is looked up: its own name and extra names such as `shop/__init__.py`.
 */
export function lookupNamesOf(path: string): string[] {
  const name = baseName(path);
  return name.startsWith("__init__.")
    ? [name, `${baseName(folderOf(path))}/${name}`]
    : [name, ...webNamesOf(path)];
}
