import { deleteAction, sendAll } from "./bulk.js";
import type { Cluster } from "./cluster.js";
import { refresh, searchAll } from "./documents.js";
import type { Head } from "./heads.js";
import type { Entry } from "./pages.js";

const HITS_PER_SEARCH = 5000;

export function idsOf(head: Head, entries: readonly Entry[]): Set<string> {
  return new Set([...entries, ...head.entries, ...head.history].map(({ id }) => id));
}

/**
 * Deletes the repository's documents that its head does not name, up to that head's generation. No later head can name
 * them either, so this is safe during any push. `replaced` lists documents that are known to be stale. Leftovers of a
 * failed push are searched for only if the count shows that some exist.
 */
export async function sweep(
  cluster: Cluster,
  { name: repo, generation }: Head,
  live: ReadonlySet<string>,
  replaced: Iterable<string> = [],
): Promise<{ missing: number }> {
  const erase = async (ids: Iterable<string>): Promise<void> => {
    const actions = [...ids].filter((id) => !live.has(id)).map((id) => deleteAction({ repo, id }));
    await sendAll(cluster, actions);
  };
  const query = { bool: { filter: [{ term: { repo } }, { range: { generation: { lte: generation } } }] } };
  await erase(replaced);
  await refresh(cluster);
  const [counted] = await searchAll(cluster, [repo], [{ query, size: 0, track_total_hits: true }]);
  if (counted?.total === live.size) return { missing: 0 };

  let missing = live.size;
  for (let last = ""; ; ) {
    const [found] = await searchAll(
      cluster,
      [repo],
      [{ query, size: HITS_PER_SEARCH, sort: ["id"], search_after: [last] }],
    );
    const ids = found?.hits.map(({ id }) => id) ?? [];
    missing -= ids.filter((id) => live.has(id)).length;
    await erase(ids);
    if (ids.length < HITS_PER_SEARCH) break;
    last = ids.at(-1) ?? "";
  }
  await refresh(cluster);
  return { missing };
}
