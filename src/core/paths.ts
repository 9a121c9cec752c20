import { isAbsolute, relative, sep } from "node:path";

/** Joins workspace paths, where the root is the empty string. */
export function joinPath(folder: string, name: string): string {
  return folder === "" || name === "" ? folder + name : `${folder}/${name}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** Returns the extension in lower case with its dot, or an empty string. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot).toLowerCase() : "";
}

/** The file's name up to its first inner dot. */
export function stemOf(path: string): string {
  const name = baseName(path);
  const dot = name.indexOf(".", 1);
  return dot < 0 ? name : name.slice(0, dot);
}

/** Whether the file represents its folder, as `index.ts` does. */
export function isFolderFile(path: string): boolean {
  return /^(index|mod|lib|main|init|__init__)$/.test(stemOf(path));
}

/** Returns the name by which a file is known: its stem or, for a file like `index.ts`, its folder's name. */
export function subjectNameOf(path: string): string {
  return isFolderFile(path) ? baseName(folderOf(path)) : stemOf(path);
}

export function depthOf(path: string): number {
  return path === "" ? 0 : path.split("/").length;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || (path.startsWith(folder) && path[folder.length] === "/");
}

/** An absolute path as a workspace path, or undefined when it lies outside the root. */
export function toWorkspacePath(root: string, absolute: string): string | undefined {
  const path = relative(root, absolute);
  if (path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path)) return undefined;
  return path.split(sep).join("/");
}

/** Orders by code unit, so that output is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path);
}
