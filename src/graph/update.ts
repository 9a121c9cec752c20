import type { Scratch } from "../core/blocks.js";
import { getOrCreate, required } from "../core/collections.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { indexOfPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import { isNamedManifest } from "./dependency-keys.js";
import { encodeLinks, type Targets } from "./encode.js";
import { withMatches } from "./endpoints/match.js";
import { countImports, FileLinks, type LinkHeader } from "./file-links.js";
import { encodeGlobals, indexGlobals, indexSomeGlobals } from "./globals.js";
import { linkFile } from "./link-file.js";
import type { FileChanges, LinkSet } from "./link-set.js";
import { type Declarations, declarationsIn, marksOf } from "./marks.js";
import type { Project } from "./project.js";
import { contentAsInterface, publicInterfaceOf } from "./public-interface.js";
import { staleFiles } from "./stale.js";
import type { Unit } from "./unit.js";

/**
 * Brings earlier links up to date. A file is linked again when it has changed, or when something that it
 * looked at has, be that a file it did not find. So the result equals that of linking everything afresh.
 * With `scratch`, the new links wait there to be stored, and not in memory.
 */
export async function updateLinks(
  project: Project,
  earlier: LinkSet,
  changes: FileChanges,
  run: Run,
  scratch?: Scratch,
): Promise<LinkSet> {
  const { files } = project;
  const { ids } = changes;
  const changed = new Set(changes.changed);
  project.storedDeclarations = (path): Declarations | undefined => {
    const file = fileAt(project, path);
    const before = changed.has(file) ? -1 : earlier.fileOf(ids[file] as number);
    return before < 0 ? undefined : declarationsIn(earlier, before);
  };
  const targets: Targets = {
    idOf: (path) => ids[fileAt(project, path)] as number,
    declarationsOf: (path) => project.loadedDeclarations(path),
    isWholeGraph: true,
  };
  await indexGlobals(project, earlier, changes, run);
  const rows = await linkEach(project, changes.changed, targets, run, scratch);
  const stale = rows.length < files.length ? staleFiles({ project, earlier, rows, changes }) : [];
  const unchanged = stale
    .flatMap((path) => indexOfPath(files, path) ?? [])
    .filter((file) => !changed.has(file));
  const relinked = rows.concat(await linkEach(project, unchanged, targets, run, scratch));

  const imports = { ...earlier.imports };
  for (const file of changes.removed) countImports(earlier.list("imports", file), imports, -1);
  for (const links of relinked) {
    const before = earlier.fileOf(links.header.id);
    if (before >= 0) countImports(earlier.list("imports", before), imports, -1);
    countImports(links.list("imports"), imports, 1);
  }
  const listing = { ...changes.later, ids, imports };
  return withMatches({ files, earlier, listing, rows: relinked, removed: changes.removed }, run);
}

/** Adds or replaces the links of some files in a partial graph. */
export async function linkSome(
  project: Project,
  earlier: LinkSet,
  paths: Iterable<string>,
  run: Run,
): Promise<LinkSet> {
  const files = new Set(Array.from(paths, (path) => fileAt(project, path)).sort((a, b) => a - b));
  const idOf = (path: string): number => earlier.ids[fileAt(project, path)] as number;
  // A file that is only mentioned still needs its marks, or the mentions could not be read.
  const mentioned = new Map<FileId, FileLinks>();
  const declarationsOf = (path: string): Declarations => {
    const [file, declarations] = [fileAt(project, path), project.loadedDeclarations(path)];
    if (!files.has(file) && !earlier.segmentOf(file))
      getOrCreate(
        mentioned,
        file,
        () => new FileLinks(headerOf(project.file(path), idOf(path)), { marks: declarations.marks }),
      );
    return declarations;
  };
  await indexSomeGlobals(project, earlier, [...files], run);
  const rows = await linkEach(project, [...files], { idOf, declarationsOf, isWholeGraph: false }, run);
  const all = [...rows, ...mentioned.values()];
  return withMatches({ files: project.files, earlier, listing: earlier, rows: all }, run);
}

async function linkEach(
  project: Project,
  files: readonly FileId[],
  targets: Targets,
  run: Run,
  scratch?: Scratch,
): Promise<FileLinks[]> {
  const rows: FileLinks[] = [];
  for (const file of files) {
    await run.pause();
    run.progress("linking", rows.length + 1, files.length);
    const links = await linkOne(project, project.files[file] as CorpusFile, targets);
    if (scratch) links.spill(scratch);
    rows.push(links);
  }
  return rows;
}

async function linkOne(project: Project, file: CorpusFile, targets: Targets): Promise<FileLinks> {
  const header = headerOf(file, targets.idOf(file.path));
  if (!project.isOutlined(file)) return new FileLinks(header, { publicInterface: contentAsInterface(file) });
  const linked = await project.settle(() => linkFile(project, file.path));
  const { unit } = linked;
  return new FileLinks(
    { ...header, namespace: marksOf(unit).namespace, symbolCount: unit.outline.symbols.length },
    {
      ...encodeLinks(linked, targets),
      globals: encodeGlobals(unit),
      dependencyKeys: [...project.dependencyKeys],
      // Only a whole graph is ever brought up to date.
      publicInterface: targets.isWholeGraph ? interfaceOf(unit) : [],
    },
  );
}

/** A gemspec is code, but linking reads it as text, so any change counts. */
function interfaceOf(unit: Unit): number[] {
  return isNamedManifest(unit.path) ? contentAsInterface(unit.file) : publicInterfaceOf(unit);
}

function headerOf({ path }: CorpusFile, id: number): LinkHeader {
  return { id, path, namespace: 0, symbolCount: 0 };
}

function fileAt({ files }: Project, path: string): FileId {
  return required(indexOfPath(files, path), path);
}
