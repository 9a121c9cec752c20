import { getOrCreate, required } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { carryOver, compareLists } from "../core/list-changes.js";
import { findPath, indexOfPath } from "../core/lists.js";
import type { Outline } from "../core/outline.js";
import type { Run } from "../core/run.js";
import { FileLinks, NO_LINKS, summarise } from "./file-links.js";
import { linkFile } from "./link-file.js";
import { LinkSet } from "./link-set.js";
import { changedWords, offerOf, surfaceOf } from "./offer.js";
import { probesTouchedBy } from "./probes.js";
import type { Project } from "./project.js";
import { Unit } from "./unit.js";

export interface LinkUpdate {
  set: LinkSet;
  relinked: FileLinks[];
  removed: FileLinks[];
}

interface LinkOptions {
  keyOf(file: CorpusFile): string;
  /** The outline that earlier links were made from, if it is still to be had. */
  outlineOf?(key: string): Outline | undefined;
  /** Whether a file that has an outline is to be linked itself. Default: all are. */
  isLinked?(file: CorpusFile): boolean;
  run: Run;
}

/** A file that came, went or changed what it offers. Without `words`, any lookup in it may now end otherwise. */
interface Alteration {
  path: string;
  words?: ReadonlySet<number>;
}

/** The files that have no links yet, or those of another content. */
export function unlinkedFiles(
  files: readonly CorpusFile[],
  earlier: LinkSet,
  keyOf: LinkOptions["keyOf"],
): CorpusFile[] {
  const added = compareLists(earlier.files, files).added.map((index) => files[index] as CorpusFile);
  return added.filter((file) => findPath(earlier.links, file.path)?.key !== keyOf(file));
}

/**
 * Brings earlier links up to date. A file is linked again when it has changed, or when something that it
 * looked at has, be that a file it did not find. So the result equals that of linking everything afresh.
 */
export async function updateLinks(
  project: Project,
  earlier: LinkSet,
  options: LinkOptions,
): Promise<LinkUpdate> {
  const { keyOf, outlineOf, isLinked, run } = options;
  const { files } = project;
  const change = compareLists(earlier.files, files);
  const before = (path: string): FileLinks | undefined => findPath(earlier.links, path);
  const unlinked = unlinkedFiles(files, earlier, keyOf);
  let { lastId } = earlier;
  const ids = new Map(unlinked.map(({ path }) => [path, before(path)?.id ?? ++lastId]));
  const idOf = (path: string): number => getOrCreate(ids, path, () => required(before(path), path).id);

  const removed = change.removed
    .map((index) => earlier.links[index] as FileLinks)
    .filter(({ path }) => !findPath(files, path));
  const altered: Alteration[] = removed.map(({ path }) => ({ path }));
  const fresh = new Map<string, FileLinks>();
  const linkOne = async (file: CorpusFile): Promise<FileLinks> => {
    const { path, hash } = file;
    const [identity, old] = [{ id: idOf(path), path, key: keyOf(file) }, before(path)];
    if (isLinked?.(file) === false || !project.isOutlined(file)) {
      // Any change to such a file counts, since it may be a manifest.
      if (old?.surface !== hash.slice(0, 16)) altered.push({ path });
      return new FileLinks({ ...identity, surface: hash.slice(0, 16) }, NO_LINKS);
    }
    const linked = await project.settle(() => linkFile(project, path));
    const data = summarise(linked, project.probes, { idOf, unitOf: (each) => project.unitAtHand(each) });
    if (old?.key === identity.key) return new FileLinks(old, data);
    const offer = offerOf(linked.unit);
    const surface = surfaceOf(offer);
    if (old?.surface !== surface) {
      const outline = old && outlineOf?.(old.key);
      const past = outline && offerOf(new Unit(file, outline));
      altered.push({
        path,
        words: past && surfaceOf(past) === old?.surface ? changedWords(past, offer) : undefined,
      });
    }
    return new FileLinks({ ...identity, surface }, data);
  };
  const link = async (some: readonly CorpusFile[]): Promise<void> => {
    for (const [done, file] of some.entries()) {
      await run.pause();
      run.progress("linking", done + 1, some.length);
      fresh.set(file.path, await linkOne(file));
    }
  };
  await link(unlinked);
  const stale = fresh.size < files.length ? staleAmong(earlier, altered) : [];
  await link(stale.flatMap((path) => (fresh.has(path) ? [] : (findPath(files, path) ?? []))));

  const links = carryOver(earlier.links, change, (index) => {
    const { path } = files[index] as CorpusFile;
    return required(fresh.get(path) ?? before(path), path);
  });
  for (const each of fresh.values()) links[required(indexOfPath(files, each.path), each.path)] = each;
  const relinked = [...fresh.values()];
  const set = new LinkSet(links, files, lastId).inherit(earlier, relinked, change.hasSamePaths);
  return { set, relinked, removed };
}

/** In order, the paths of the files that looked at something which has changed. */
function staleAmong(earlier: LinkSet, altered: readonly Alteration[]): string[] {
  const touched = new Map<number, Alteration[]>();
  for (const each of altered)
    for (const probe of probesTouchedBy(each.path)) getOrCreate(touched, probe, () => []).push(each);
  const isStale = ({ probes, words: used }: FileLinks): boolean =>
    probes.some((probe) =>
      touched.get(probe)?.some(({ words }) => !words || used.some((word) => words.has(word))),
    );
  return earlier
    .holdersOf("probes", touched.keys())
    .map((index) => earlier.links[index] as FileLinks)
    .filter(isStale)
    .map(({ path }) => path);
}
