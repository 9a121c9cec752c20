import { sum } from "../../../core/collections.js";
import { findPath } from "../../../core/lists.js";
import type { Ground } from "../phase.js";

/** The size of a commit like the task. Only files that the request may see are counted. */
export interface PastChange {
  id: string;
  subject: string;
  files: number;
  /** Lines. Absent where git cannot tell, as in a partial clone. */
  added?: number;
  removed?: number;
}

export async function pastChanges({ ranker, surveyor }: Ground): Promise<PastChange[]> {
  const { corpus, selection } = surveyor;
  const sizes = await corpus.linesChanged(ranker.commits.map(({ id }) => id));
  return ranker.commits.map(({ id, subject, paths }) => {
    const counts = sizes.get(id)?.filter(({ path }) => findPath(selection.scope, path));
    if (!counts) return { id, subject, files: paths.length };
    const [added, removed] = [sum(counts, (each) => each.added), sum(counts, (each) => each.removed)];
    return { id, subject, files: counts.length, added, removed };
  });
}
