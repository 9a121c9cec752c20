import { hash32 } from "../core/hash.js";
import { baseName, extensionOf, folderOf } from "../core/paths.js";

/**
 * A probe names something that linking looked at. A file is linked again when one of its probes is
 * touched. Two that share a hash cost some needless linking and nothing else.
 */
export const probeOf = {
  /** Without its extension, so that one probe covers the search for `a.ts`, `a.tsx` and `a.js`. */
  file: (path: string): number => hash32(`file ${path.slice(0, path.length - extensionOf(path).length)}`),
  folder: (folder: string): number => hash32(`folder ${folder}`),
  name: (name: string): number => hash32(`name ${name}`),
};

/** All that a file touches when it comes, goes, or changes what it offers. */
export function probesTouchedBy(path: string): number[] {
  return [probeOf.file(path), probeOf.folder(folderOf(path)), ...namesOf(path).map(probeOf.name)];
}

/** What a file is looked up by: its name and, where that stands for its folder, `shop/__init__.py`. */
export function namesOf(path: string): string[] {
  const name = baseName(path);
  return name.startsWith("__init__.") ? [name, `${baseName(folderOf(path))}/${name}`] : [name];
}
