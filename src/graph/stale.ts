import { getOrCreate } from "../core/collections.js";
import type { FileId } from "../core/files.js";
import { filesIn, indexOfPath } from "../core/lists.js";
import { folderOf } from "../core/paths.js";
import { dependencyKey, keysTouchedBy } from "./dependency-keys.js";
import { type FileLinks, NO_NUMBERS, WIDTHS } from "./file-links.js";
import { changedGlobals } from "./globals.js";
import { isGoFile, isImportable, isTest } from "./languages/go.js";
import type { FileChanges, LinkSet } from "./link-set.js";
import { hashOf } from "./names.js";
import type { Project } from "./project.js";
import { changedNames } from "./public-interface.js";

/** The state after an update's first step, in which only the changed files have been linked. */
interface Update {
  project: Project;
  earlier: LinkSet;
  rows: readonly FileLinks[];
  changes: FileChanges;
}

/** The hashes of the names whose lookups could now give another result, or undefined if any lookup could. */
type Names = ReadonlySet<number> | undefined;

/** Returns the sorted paths of the earlier files that depend on something that has changed. */
export function staleFiles(update: Update): string[] {
  const { earlier } = update;
  const stale = new Set<FileId>();
  for (const [key, touches] of touchedKeys(update)) {
    const isSweeping = touches.includes(undefined);
    const names = new Set(isSweeping ? [] : touches.flatMap((each) => [...(each ?? [])]));
    earlier.lookUp("dependencyKeys", key, (file) => {
      if (stale.has(file)) return;
      if (isSweeping || earlier.list("lookups", file).some((name) => names.has(name))) stale.add(file);
    });
  }
  return [...stale].sort((a, b) => a - b).map((file) => earlier.paths[file] as string);
}

function touchedKeys(update: Update): Map<number, Names[]> {
  const { earlier, rows } = update;
  const touched = new Map<number, Names[]>();
  const touch = (path: string, names: Names, inPackage: Names): void => {
    if (names?.size === 0) return;
    for (const key of keysTouchedBy(path)) getOrCreate(touched, key, () => []).push(names);
    if (isGoFile(path)) getOrCreate(touched, dependencyKey.package(folderOf(path)), () => []).push(inPackage);
  };
  const keepsPackage = packageTest(update);
  const addOrRemove = (path: string, namespace: number, definitions: Int32Array): void =>
    touch(path, undefined, keepsPackage(path, namespace) ? outermostNames(definitions) : undefined);

  const touchGlobals = (before: Int32Array, after: Int32Array): void => {
    for (const key of changedGlobals(before, after)) touched.set(key, [undefined]);
  };

  for (const file of update.changes.removed) {
    addOrRemove(
      earlier.paths[file] as string,
      earlier.field("namespace", file),
      earlier.list("definitions", file),
    );
    touchGlobals(earlier.list("globals", file), NO_NUMBERS);
  }
  for (const links of rows) {
    const { id, path, namespace } = links.header;
    const before = earlier.fileOf(id);
    touchGlobals(before < 0 ? NO_NUMBERS : earlier.list("globals", before), links.list("globals"));
    if (before < 0) addOrRemove(path, namespace, links.list("definitions"));
    else {
      const names = changedNames(earlier.list("publicInterface", before), links.list("publicInterface"));
      touch(path, names, names);
    }
  }
  return touched;
}

/**
 * Returns a test of whether adding or removing a Go file changes only the names that its package defines.
 * That is so if the folder's package keeps its name and has several files before and after.
 */
function packageTest({
  project: { files },
  earlier,
  changes,
}: Update): (path: string, namespace: number) => boolean {
  // If a remaining file changes its package's name, that alone makes all the folder's users stale.
  const remainingIn = (folder: string): number[] =>
    filesIn(files, folder)
      .flatMap(({ path }) => (isImportable(path) ? (indexOfPath(files, path) ?? []) : []))
      .map((file) => earlier.fileOf(changes.ids[file] as number))
      .filter((file) => file >= 0)
      .map((file) => earlier.field("namespace", file));
  const folders = new Map<string, number[]>();
  return (path, namespace) => {
    if (!isImportable(path)) return isTest(path);
    const folder = folderOf(path);
    const remaining = getOrCreate(folders, folder, () => remainingIn(folder));
    const alike = remaining.filter((each) => each === namespace).length;
    const isNamedAfterFolder = namespace === hashOf(folder.slice(folder.lastIndexOf("/") + 1));
    return alike > 1 && (alike === remaining.length || isNamedAfterFolder);
  };
}

/**
 * Returns the names through which a file's definitions are reached. Members are
 * reached through their type's name.
 */
function outermostNames(definitions: Int32Array): Set<number> {
  const column = (field: number): Int32Array =>
    definitions.filter((_, at) => at % WIDTHS.definitions === field);
  const [names, owners] = [column(0), column(3)];
  const own = new Set(names);
  return new Set(names.map((name, at) => (own.has(owners[at] as number) ? (owners[at] as number) : name)));
}
