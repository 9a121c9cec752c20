import { getOrCreate, required } from "../../core/collections.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import { indexOfPath } from "../../core/lists.js";
import type { Run } from "../../core/run.js";
import {
  addToEdge,
  EDGE,
  FileLinks,
  forEachSite,
  LISTS,
  type Lists,
  MENTION_KINDS,
  SiteList,
  WIDTHS,
} from "../file-links.js";
import type { LinkedFiles, LinkSet } from "../link-set.js";
import { type Match, Matcher } from "./matcher.js";
import { declareAlike, sendersIn } from "./stored.js";

/** Files that were just linked, on top of earlier links. */
interface Update {
  files: readonly CorpusFile[];
  earlier: LinkSet;
  listing: LinkedFiles;
  rows: readonly FileLinks[];
  /** The removed files, by their ids in the earlier list. */
  removed?: readonly FileId[];
}

/**
 * Adds the rows to the earlier links, and links each sender to its handlers. Matches are stored like any
 * other mention, so reading the graph costs nothing extra. A file that was not relinked is matched again when
 * a handler of one of its keys has changed, which needs no outline.
 */
export async function withMatches(update: Update, run: Run): Promise<LinkSet> {
  const { files, earlier, listing, rows } = update;
  const set = earlier.with(listing, rows);
  const senders = new Set<FileId>();
  for (const links of rows) if (links.list("sentKeys").length > 0) senders.add(set.fileOf(links.header.id));
  for (const key of changedKeys(update))
    earlier.lookUp("sentKeys", key, (file) => {
      const now = set.fileOf(earlier.ids[file] as number);
      if (now >= 0) senders.add(now);
    });

  const matcher = new Matcher(set);
  const idOf = (path: string): number => set.ids[required(indexOfPath(files, path), path)] as number;
  const changed = new Map<number, FileLinks>();
  for (const file of senders) {
    await run.pause();
    const path = set.paths[file] as string;
    const matches = sendersIn(set, file).flatMap((sender) => matcher.matchesOf(sender, path));
    const lists = replaceMatches(set.list("targets", file), set.list("mentions", file), matches, idOf);
    if (
      isSame(lists.targets, set.list("targets", file)) &&
      isSame(lists.mentions, set.list("mentions", file))
    )
      continue;
    changed.set(set.ids[file] as number, rowWith(set, file, lists));
  }
  if (changed.size === 0) return set;
  return earlier.with(listing, [
    ...rows.filter(({ header }) => !changed.has(header.id)),
    ...changed.values(),
  ]);
}

/** Returns the keys whose handlers have changed. */
function changedKeys({ earlier, rows, removed = [] }: Update): Set<number> {
  const lists = removed.map((file) => earlier.list("handledKeys", file));
  for (const links of rows) {
    const before = earlier.fileOf(links.header.id);
    if (before < 0) lists.push(links.list("handledKeys"));
    else if (!declareAlike(earlier.list("handlers", before), links.list("handlers")))
      lists.push(earlier.list("handledKeys", before), links.list("handledKeys"));
  }
  return new Set(lists.flatMap((list) => [...list]));
}

/** Matched targets come after all other targets, so dropping them does not shift any index. */
function replaceMatches(
  oldTargets: Int32Array,
  oldSites: Int32Array,
  matches: readonly Match[],
  idOf: (path: string) => number,
): { targets: number[]; mentions: number[] } {
  const targets = Array.from(oldTargets);
  while ((targets.at(-1) ?? 0) & EDGE.matched) targets.length -= WIDTHS.targets;
  const sites: [line: number, item: number, flags: number][] = [];
  const seen = new Set<string>();
  forEachSite(oldSites, (line, item, flags) => {
    const at = item * WIDTHS.targets;
    if (at >= targets.length) return;
    sites.push([line, item, flags]);
    seen.add(`${line} ${targets[at]} ${targets[at + 1]}`);
  });
  const items = new Map<string, number>();
  for (const { line, role, isResolved, path, mark } of matches) {
    const id = idOf(path);
    if (seen.size === seen.add(`${line} ${id} ${mark}`).size) continue;
    const item = getOrCreate(
      items,
      `${id} ${mark}`,
      () => targets.push(id, mark, EDGE.matched) / WIDTHS.targets - 1,
    );
    const [at, kind] = [item * WIDTHS.targets + 2, MENTION_KINDS.indexOf(role)];
    targets[at] = addToEdge(targets[at] as number, kind, isResolved);
    sites.push([line, item, (kind << 1) | Number(isResolved)]);
  }
  const list = new SiteList();
  for (const site of sites.sort((a, b) => a[0] - b[0])) list.add(...site);
  return { targets, mentions: list.values };
}

function isSame(a: readonly number[], b: Int32Array): boolean {
  return a.length === b.length && a.every((value, at) => value === b[at]);
}

function rowWith(set: LinkSet, file: FileId, lists: Lists): FileLinks {
  const header = {
    id: set.ids[file] as number,
    path: set.paths[file] as string,
    namespace: set.field("namespace", file),
    symbolCount: set.field("symbolCount", file),
  };
  return new FileLinks(
    header,
    Object.fromEntries(LISTS.map((name) => [name, lists[name] ?? set.list(name, file)])),
  );
}
