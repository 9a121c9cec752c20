import { RepobriefError } from "../core/errors.js";
import type { Cluster } from "./cluster.js";
import { MovedError, readHeads } from "./heads.js";

const MAX_ATTEMPTS = 10;

/** Starts `read` over when a push gets in its way, so that all it reads of a repository is of one commit. */
export async function withStableHeads<T>(cluster: Cluster, read: () => Promise<T>): Promise<T> {
  const generations = new Map<string, number | undefined>();
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof MovedError)) throw error;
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
