import { getOrCreate } from "../core/collections.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { dependencyKey } from "./dependency-keys.js";
import { WIDTHS } from "./file-links.js";
import { familyOf, linkerOf } from "./languages/registry.js";
import type { FileChanges, LinkSet } from "./link-set.js";
import { hashOf } from "./names.js";
import type { Declarer, Project } from "./project.js";
import type { Unit } from "./unit.js";

// In C#, PHP, Kotlin and Ruby a name does not reveal which file declares it. Each file's links therefore list
// its global names, and the reverse index of those lists serves all files that have not changed since.

const FILES_PER_READ = 64;

type Declarers = Map<number, Declarer[]>;

/** A global's details are stored as an extra namespace, so that a change to them touches its key. */
export function encodeGlobals(unit: Unit): number[] {
  const family = familyOf(unit.file);
  return (linkerOf(unit.file).globalsOf?.(unit) ?? []).flatMap(({ name, namespace, details }) => {
    const key = dependencyKey.global(family, name);
    const item = [key, hashOf(namespace)];
    return details ? [...item, key, hashOf(`${namespace}\0${details}`)] : item;
  });
}

/** The keys of the globals that only one of two lists has. */
export function changedGlobals(before: Int32Array, after: Int32Array): number[] {
  const [old, now] = [itemsOf(before), itemsOf(after)];
  return [...old, ...now].flatMap(([item, key]) => (old.has(item) && now.has(item) ? [] : key));
}

/** Makes `Project.declarers` cover all files. Only the outlines of the changed files are read. */
export async function indexGlobals(
  project: Project,
  earlier: LinkSet,
  { changed, removed, ids }: FileChanges,
  run: Run,
): Promise<void> {
  const outdated = new Set([...removed, ...changed.map((file) => earlier.fileOf(ids[file] as number))]);
  project.declarersOf = lookupIn(earlier, outdated, await readGlobals(project, changed, run));
}

/**
 * A partial graph knows the globals of its own files, and looks for other globals
 * in the files named after them.
 */
export async function indexSomeGlobals(
  project: Project,
  earlier: LinkSet,
  files: readonly FileId[],
  run: Run,
): Promise<void> {
  const known = lookupIn(earlier, new Set(files), await readGlobals(project, files, run));
  project.declarersOf = (key, usualFile) => {
    const found = known(key);
    const others = project.filesNamed(usualFile).filter((path) => !found.some((each) => each.path === path));
    return found.concat(addGlobals(new Map(), project.units(others)).get(key) ?? []).sort(byPath);
  };
}

function lookupIn(
  earlier: LinkSet,
  outdated: ReadonlySet<FileId>,
  fresh: Declarers,
): (key: number) => Declarer[] {
  const known: Declarers = new Map();
  return (key) =>
    getOrCreate(known, key, () => {
      const declarers = [...(fresh.get(key) ?? [])];
      earlier.lookUp("globals", key, (file, page, at) => {
        if (!outdated.has(file))
          declarers.push({ path: earlier.paths[file] as string, namespace: page[at] as number });
      });
      return declarers.sort(byPath);
    });
}

async function readGlobals(project: Project, files: readonly FileId[], run: Run): Promise<Declarers> {
  const paths = files
    .map((file) => project.files[file] as CorpusFile)
    .filter((file) => linkerOf(file).globalsOf)
    .map(({ path }) => path);
  const declarers: Declarers = new Map();
  for (let at = 0; at < paths.length; at += FILES_PER_READ) {
    await run.pause();
    addGlobals(declarers, await project.settle(() => project.units(paths.slice(at, at + FILES_PER_READ))));
  }
  return declarers;
}

function addGlobals(declarers: Declarers, units: readonly Unit[]): Declarers {
  for (const unit of units) {
    const globals = encodeGlobals(unit);
    for (let at = 0; at < globals.length; at += WIDTHS.globals) {
      const declarer = { path: unit.path, namespace: globals[at + 1] as number };
      getOrCreate(declarers, globals[at] as number, () => []).push(declarer);
    }
  }
  return declarers;
}

/** Maps each item, as a string, to its key. */
function itemsOf(globals: Int32Array): Map<string, number> {
  const items = new Map<string, number>();
  for (let at = 0; at < globals.length; at += WIDTHS.globals)
    items.set(`${globals[at]} ${globals[at + 1]}`, globals[at] as number);
  return items;
}
