import type { Graph } from "../../../graph/graph.js";
import type { FileStep } from "./facts.js";
import { mostConfident } from "./links.js";

/**
 * Orders files with dependencies first and the files of a cycle together. Otherwise the given order is kept.
 */
export function orderFiles(paths: readonly string[], graph: Pick<Graph, "dependenciesOf">): FileStep[] {
  const direct = new Map(
    paths.map((path) => {
      const used = mostConfident(graph.dependenciesOf(path)).map((link) => link.path);
      return [path, paths.filter((other) => other !== path && used.includes(other))];
    }),
  );
  const reach = new Map(
    paths.map((path) => {
      const reached = new Set([path]);
      // A set's iterator also visits the items that are added during the loop.
      for (const each of reached) for (const next of direct.get(each) ?? []) reached.add(next);
      return [path, reached];
    }),
  );
  const reaches = (from: string, to: string): boolean => reach.get(from)?.has(to) ?? false;
  const steps = paths.map((path) => {
    const group = paths.filter((other) => reaches(path, other) && reaches(other, path));
    // A file reaches itself and everything that its dependencies reach, so sorting by this
    // count is a topological sort.
    return { path, group, size: reach.get(path)?.size ?? 0, first: paths.indexOf(group[0] ?? path) };
  });
  return steps
    .sort((a, b) => a.size - b.size || a.first - b.first)
    .map(({ path, group }) => ({
      path,
      dependsOn: direct.get(path) ?? [],
      ...(group.length > 1 && { cycle: group.filter((other) => other !== path) }),
    }));
}
