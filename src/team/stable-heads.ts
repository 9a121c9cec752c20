import { RepobriefError } from "../core/errors.js";
import type { Cluster } from "./cluster.js";
import { HeadMovedError, readHeads } from "./heads.js";

const MAX_ATTEMPTS = 10;

/** Restarts `read` when a push interferes, so that everything it reads of a repository comes from one commit. */
export async function withStableHeads<T>(cluster: Cluster, read: () => Promise<T>): Promise<T> {
  const generations = new Map<string, number | undefined>();
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof HeadMovedError)) throw error;
      const { repo } = error;
      const generation = (await readHeads(cluster, [repo])).get(repo)?.head.generation;
      if (generations.has(repo) && generations.get(repo) === generation)
        throw new RepobriefError(
          "team_failed",
          `The team index has lost files of ${repo}.`,
          "Push it again, with --force.",
        );
      if (attempt === MAX_ATTEMPTS)
        throw new RepobriefError(
          "workspace_unstable",
          error.message,
          "Try again when its pushes have settled.",
        );
      generations.set(repo, generation);
    }
  }
}
