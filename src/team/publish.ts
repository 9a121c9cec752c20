import { isDeepStrictEqual } from "node:util";
import { RepobriefError } from "../core/errors.js";
import { plural } from "../text/wording.js";
import type { Cluster } from "./cluster.js";
import { refresh, searchAll } from "./documents.js";
import { unknownRepository } from "./errors.js";
import { type Head, readHeads, swapHead, type VersionedHead, withStableHeads } from "./heads.js";
import { readLayout } from "./layout.js";
import { type Entry, readEntries } from "./pages.js";
import { idsOf, sweep } from "./sweep.js";

/** A head, and the files that it names. */
interface HeadWithEntries {
  head: Head;
  entries: readonly Entry[];
}

/** Reads a repository's head and files. Returns undefined for a name that was never pushed. */
export function readPushed(
  cluster: Cluster,
  name: string,
  { withoutEntries = false } = {},
): Promise<(VersionedHead & HeadWithEntries) | undefined> {
  return withStableHeads(cluster, async () => {
    const seen = (await readHeads(cluster, [name])).get(name);
    return seen && { ...seen, entries: withoutEntries ? [] : await readEntries(cluster, seen.head) };
  });
}

/**
 * Replaces the head, and returns true. If another push came first, returns false when that push had the same commit,
 * and otherwise throws.
 */
export async function publish(
  cluster: Cluster,
  earlier: (VersionedHead & HeadWithEntries) | undefined,
  next: HeadWithEntries,
): Promise<boolean> {
  const { name, commit, pushedAt, entries } = next.head;
  const winner = (await swapHead(cluster, earlier, next.head)) ? next : await readPushed(cluster, name);
  const isOurs =
    winner?.head.pushedAt === pushedAt &&
    winner.head.commit === commit &&
    isDeepStrictEqual(winner.head.entries, entries);
  // A losing push wrote its documents under the winner's generation, so this deletes them too.
  if (winner)
    await deleteStaleDocuments(
      cluster,
      winner,
      isOurs && earlier ? idsOf(earlier.head, earlier.entries) : [],
    );
  if (isOurs || winner?.head.commit === commit) return isOurs;
  const rival =
    winner && !winner.head.isRemoved
      ? `Another push of ${name} came first, with ${winner.head.commit.slice(0, 12)}`
      : `${name} was removed meanwhile`;
  throw new RepobriefError(
    "push_conflict",
    `${rival}, so this changed nothing.`,
    "Try again, if this should be the last word.",
  );
}

/** Deletes the documents that the head no longer names. The head is valid either way, so a failure is a warning. */
export async function deleteStaleDocuments(
  cluster: Cluster,
  { head, entries }: HeadWithEntries,
  replaced?: Iterable<string>,
): Promise<void> {
  try {
    const { missing } = await sweep(cluster, head, idsOf(head, entries), replaced);
    // A later push may rightly have deleted the missing documents, so the warning needs the head to be unchanged.
    if (
      missing > 0 &&
      (await readHeads(cluster, [head.name])).get(head.name)?.head.generation === head.generation
    )
      cluster.run.warn(
        `The cluster has lost ${plural(missing, "document")} of ${head.name}. Push it with --force.`,
      );
  } catch (error) {
    if (!(error instanceof RepobriefError)) throw error;
    cluster.run.warn(
      `The old files of ${head.name} are no longer searched, but are still stored. ${error.message} Running this again deletes them.`,
    );
  }
}

/** A removal is a push of no files, so it is just as safe during searches and other pushes. */
export async function remove(cluster: Cluster, name: string, now: number): Promise<{ files: number }> {
  if (!(await readLayout(cluster))) throw await unknownRepository(cluster, name);
  const earlier = await readPushed(cluster, name, { withoutEntries: true });
  const generation = (earlier?.head.generation ?? 0) + 1;
  const empty = { commit: "", committedAt: 0, folder: "", files: 0, bytes: 0, entries: [], history: [] };
  const head = { name, generation, isRemoved: true, pushedAt: now, ...empty };
  // An interrupted push or removal may have left documents that no head names.
  if ((earlier?.head.isRemoved ?? true) && !(await hasDocuments(cluster, name)))
    throw await unknownRepository(cluster, name);
  await publish(cluster, earlier, { head, entries: [] });
  return { files: earlier?.head.files ?? 0 };
}

async function hasDocuments(cluster: Cluster, repo: string): Promise<boolean> {
  await refresh(cluster);
  const [found] = await searchAll(cluster, [repo], [{ query: { term: { repo } }, size: 1 }]);
  return found?.hits.length === 1;
}
