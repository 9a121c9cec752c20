import { maxOf, required } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import type { Run } from "../core/run.js";
import { type FileLinks, NO_LINKS, summarise, surfaceOf } from "./file-links.js";
import { linkFile } from "./link-file.js";
import { probesTouchedBy } from "./probes.js";
import type { Project } from "./project.js";

export interface LinkUpdate {
  /** For each of the project's files, in their order. */
  links: FileLinks[];
  relinked: FileLinks[];
  removed: FileLinks[];
}

/**
 * Brings earlier links up to date. A file is linked again when it has changed, or when something that it
 * looked at has, be that a file it did not find. So the result equals that of linking everything afresh.
 */
export async function updateLinks(
  project: Project,
  earlier: readonly FileLinks[],
  { keyOf, run }: { keyOf: (file: CorpusFile) => string; run: Run },
): Promise<LinkUpdate> {
  const before = new Map(earlier.map((each) => [each.path, each]));
  const ids = new Map<string, number>();
  let lastId = maxOf(earlier.map(({ id }) => id));
  for (const { path } of project.files) ids.set(path, before.get(path)?.id ?? ++lastId);
  const idOf = (path: string): number => required(ids.get(path), path);

  const fresh = new Map<string, FileLinks>();
  const link = async (files: readonly CorpusFile[]): Promise<void> => {
    for (const [done, file] of files.entries()) {
      await run.pause();
      run.progress("linking", done + 1, files.length);
      const { path, hash } = file;
      const identity = { id: idOf(path), path, key: keyOf(file) };
      if (!project.isOutlined(file)) {
        // Any change to such a file counts, since it may be a manifest.
        fresh.set(path, { ...identity, surface: hash.slice(0, 16), ...NO_LINKS });
        continue;
      }
      const linked = await project.settle(() => linkFile(project, path));
      const probes = Uint32Array.from(project.probes);
      fresh.set(path, { ...identity, surface: surfaceOf(linked.unit), probes, ...summarise(linked, idOf) });
    }
  };
  await link(project.files.filter((file) => before.get(file.path)?.key !== keyOf(file)));

  const removed = earlier.filter(({ path }) => !ids.has(path));
  const altered = [...fresh.values()].filter(({ path, surface }) => before.get(path)?.surface !== surface);
  const touched = new Set([...removed, ...altered].flatMap(({ path }) => probesTouchedBy(path)));
  const isStale = ({ path }: CorpusFile): boolean =>
    !fresh.has(path) && before.get(path)?.probes.some((probe) => touched.has(probe)) === true;
  if (touched.size > 0) await link(project.files.filter(isStale));

  const links = project.files.map(({ path }) => required(fresh.get(path) ?? before.get(path), path));
  return { links, relinked: [...fresh.values()], removed };
}
