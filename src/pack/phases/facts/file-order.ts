import type { Graph } from "../../../graph/graph.js";
import type { FileStep } from "./facts.js";
import { mostConfident } from "./links.js";

/** Dependencies first, with the files of a cycle side by side. Otherwise the given order is kept. */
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
      // A set's iterator also gives what is added on the way.
      for (const each of reached) for (const next of direct.get(each) ?? []) reached.add(next);
      return [path, reached];
    }),
  );
  const reaches = (from: string, to: string): boolean => reach.get(from)?.has(to) ?? false;
  const steps = paths.map((path) => {
    const group = paths.filter((other) => reaches(path, other) && reaches(other, path));
    // A file reaches all that its dependencies do and itself too, so this count is an order.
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
