import { getOrCreate } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import type { Edges } from "./edges.js";
import type { Usage } from "./graph.js";
import { isDocument } from "./guesses.js";

/** For each of these files, how its symbols are used. A document's mentions are not counted. */
export function usagesOf(edges: Edges, files: readonly number[]): Usage[][] {
  const usages = new Map(
    files.map((file) => [
      file,
      Array.from(edges.linksOf(file).defined, (): Usage => ({ references: 0, isTested: false })),
    ]),
  );
  const tests = new Map<number, boolean>();
  edges.into(files, ({ from, to, symbol, count }) => {
    const user = edges.files[from] as CorpusFile;
    const usage = usages.get(to)?.[symbol];
    if (!usage || isDocument(user)) return;
    usage.references += count;
    usage.isTested ||= getOrCreate(tests, from, () => roleOf(user.path) === "test");
  });
  return files.map((file) => usages.get(file) ?? []);
}
