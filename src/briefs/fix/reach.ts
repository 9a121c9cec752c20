import { roleOf } from "../../core/file-role.js";
import { findPath } from "../../core/lists.js";
import { coversLine } from "../../core/ranges.js";
import { CallGraph } from "../../pack/flow/call-graph.js";
import type { CallNode } from "../../pack/flow/call-nodes.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { Symbols } from "../../snapshot/symbols.js";
import type { FailedTest } from "./failed-tests.js";

/** Code that a failed test can run. */
export interface Reached {
  node: CallNode;
  /** Roughly the number of calls from the test. A guessed call counts as more than one. */
  distance: number;
}

export const MAX_DISTANCE = 10;
/** The distance of the rest of a test's file. Its set-up code runs too, although the test does not call it. */
export const SET_UP_DISTANCE = 2;
const MAX = { nodes: 1500, files: 200 };

/** Follows the calls from the tests and from their errors' frames, nearest first (Dijkstra's algorithm). */
export async function findReached(
  tests: readonly FailedTest[],
  { corpus, run }: BriefContext,
): Promise<Reached[]> {
  const files = await corpus.files();
  const symbols = new Symbols(corpus, { get: (path) => findPath(files, path) });
  const admitted = new Set<string>();
  const admits = (path: string): boolean => admitted.has(path) || roleOf(path) !== "test";
  const graph = new CallGraph({ corpus, graph: await corpus.graph(), symbols }, admits);
  const [waiting, settled] = [new Map<CallNode, number>(), new Map<CallNode, number>()];
  const enqueue = (node: CallNode, distance: number): void => {
    if (!settled.has(node) && distance < (waiting.get(node) ?? MAX_DISTANCE)) waiting.set(node, distance);
  };
  for (const { packFile, range, error } of tests) {
    const { path } = packFile.file;
    const frames = error.inWorkspace ? [{ file: error.file ?? "", line: error.line }, ...error.trace] : [];
    for (const each of [path, ...frames.map(({ file }) => file)]) admitted.add(each);
    await symbols.load(admitted);
    for (const { file, line } of frames) if (line) enqueue(graph.nodes.around(file, line), 0);
    for (let line = 1; line <= packFile.lines.count; line++) {
      const node = graph.nodes.around(path, line);
      const isOwn = coversLine([range], line) && !packFile.lines.isBlank(line);
      if (isOwn || !/^test/i.test(node.symbol?.name ?? "")) enqueue(node, isOwn ? 0 : SET_UP_DISTANCE);
    }
  }

  const paths = new Set<string>();
  while (waiting.size > 0 && settled.size < MAX.nodes && paths.size < MAX.files) {
    await run.pause();
    const [node, distance] = [...waiting].reduce((a, b) => (b[1] < a[1] ? b : a));
    waiting.delete(node);
    settled.set(node, distance);
    paths.add(node.place.path);
    for (const { to, cost } of await graph.callsFrom(node)) enqueue(to, distance + cost);
  }
  return Array.from(settled, ([node, distance]) => ({ node, distance }));
}
