import type { Activity, Change } from "../core/activity.js";
import { mapLimited } from "../core/concurrency.js";
import type { FileRef } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { sha256 } from "../core/sha256.js";
import { teamPath } from "../core/team-paths.js";
import type { History } from "../snapshot/history.js";
import { historyInMemory } from "../snapshot/history-writer.js";
import type { MemoryCache } from "../store/memory-cache.js";
import { MAX_CONCURRENT_CALLS } from "./cluster.js";
import type { Head } from "./heads.js";
import { MAX_CHANGES, readHistory } from "./pages.js";
import type { TeamSnapshot } from "./snapshot.js";

/** The memory of one commit's object, which is cached beside the history's blocks for `activityOf`. */
const BYTES_PER_CHANGE = 600;

/**
 * Merges the latest commits of all the repositories, newest first. For the workspace's repository it uses the local
 * history, which is more recent than the pushed history.
 */
export async function historyOf(
  { cluster, heads, mounts }: TeamSnapshot,
  memory: MemoryCache,
): Promise<History> {
  const whole = mounts.filter(({ isWhole }) => isWhole);
  const local = await whole[0]?.corpus.history();
  const key = `team history ${sha256(JSON.stringify([heads.map(({ history }) => history), whole.map(({ head }) => head.name), local?.latest(1), local?.length]))}`;
  const known = memory.get<History>(key);
  if (known) return known;
  const count = Math.ceil(MAX_CHANGES / (heads.length || 1));
  const changesOf = async (head: Head): Promise<Change[]> => {
    const mount = whole.find((each) => each.head.name === head.name);
    const changes = mount ? (local?.latest(count) ?? []) : await readHistory(cluster, head, count);
    return changes.map((change) => ({
      ...change,
      paths: change.paths.flatMap(
        (path) => (mount ? mount.teamPathOf(path) : teamPath(head.name, path)) ?? [],
      ),
    }));
  };
  const changes = (await mapLimited(heads, MAX_CONCURRENT_CALLS, changesOf)).flat();
  if (heads.length > 1) changes.sort((a, b) => b.time - a.time);
  const history = historyInMemory(changes);
  return memory.set(key, history, history.file.source.size + changes.length * BYTES_PER_CHANGE);
}

/** A pushed file's age is that of its last commit. For the workspace's files, the local ages take precedence. */
export async function activityOf(
  { mounts }: TeamSnapshot,
  history: readonly Change[],
  files: readonly FileRef[],
  now: number,
): Promise<Activity> {
  const [ages, uncommitted] = [new Map<string, number>(), [] as string[]];
  for (const { time, paths } of history)
    for (const path of paths)
      if (!ages.has(path) && findPath(files, path)) ages.set(path, Math.max(0, now - time));
  for (const mount of mounts) {
    const own = (await mount.corpus.files()).filter(({ path }) =>
      findPath(files, mount.teamPathOf(path) ?? ""),
    );
    const activity = await mount.corpus.activity(own);
    for (const [path, age] of activity.ages) ages.set(mount.teamPathOf(path) ?? "", age);
    for (const path of activity.uncommitted) uncommitted.push(mount.teamPathOf(path) ?? "");
  }
  return { ages, uncommitted: uncommitted.sort() };
}
