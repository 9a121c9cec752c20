import { sum } from "../../../core/collections.js";
import { findPath } from "../../../core/lists.js";
import type { PhaseContext } from "../phase.js";
import type { PastChange } from "./facts.js";

export async function pastChanges({ ranker, packContext }: PhaseContext): Promise<PastChange[]> {
  const { corpus, selection } = packContext;
  const sizes = await corpus.linesChanged(ranker.commits.map(({ id }) => id));
  return ranker.commits.map(({ id, subject, paths }) => {
    const counts = sizes.get(id)?.filter(({ path }) => findPath(selection.scope, path));
    if (!counts) return { id, subject, files: paths.length };
    const [added, removed] = [sum(counts, (each) => each.added), sum(counts, (each) => each.removed)];
    return { id, subject, files: counts.length, added, removed };
  });
}
