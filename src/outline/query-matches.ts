import type { Node, Point, Query, QueryCapture, QueryMatch } from "web-tree-sitter";
import { NODE_WIDTH, TreeAccess, type WithHandle } from "./light-node.js";
import type { Runtime } from "./parser.js";

// `Query.matches` spends longer on making its nodes than the query does on finding them. So this reads the runtime's
// results itself. It relies on the pinned release of web-tree-sitter, and a test compares the two.

export interface MatchOptions {
  /** True cancels the query. */
  progressCallback(): boolean;
  maxStartDepth: number;
  endContainingPosition: Point | undefined;
}

type Predicate = (captures: QueryCapture[]) => boolean;

const NO_LIMIT = 2 ** 32 - 1;

/** As `query.matches(root, options)`. */
export function matchesOf(runtime: Runtime, query: Query, root: Node, options: MatchOptions): QueryMatch[] {
  const access = new TreeAccess(runtime, root.tree);
  const { count, address } = runQuery(access, query, root, options);
  const { captureNames, textPredicates, setProperties } = query as Query & { textPredicates: Predicate[][] };
  const matches: QueryMatch[] = [];
  for (let done = 0, at = address >>> 2; done < count; done++) {
    const patternIndex = runtime.HEAP32[at++] as number;
    const captures = new Array<QueryCapture>(runtime.HEAP32[at++] as number);
    for (let capture = 0; capture < captures.length; capture++, at += NODE_WIDTH) {
      const name = captureNames[runtime.HEAP32[at++] as number] as string;
      captures[capture] = { patternIndex, name, node: access.nodeAt(at) };
    }
    if (passes(captures, textPredicates[patternIndex] ?? []))
      matches.push({ patternIndex, captures, setProperties: setProperties[patternIndex] });
  }
  runtime._free(address);
  return matches;
}

function passes(captures: QueryCapture[], predicates: readonly Predicate[]): boolean {
  for (const predicate of predicates) if (!predicate(captures)) return false;
  return true;
}

function runQuery(
  { runtime, handle, transfer }: TreeAccess,
  query: Query,
  root: Node,
  { progressCallback, maxStartDepth, endContainingPosition: end }: MatchOptions,
): { count: number; address: number } {
  const { id, startIndex, startPosition, 0: alias } = root as WithHandle<Node>;
  runtime.HEAP32.set([id, startIndex, startPosition.row, startPosition.column, alias], transfer);
  runtime.currentQueryProgressCallback = progressCallback;
  // Each range is a start and an end as points, and then as offsets. Zeros leave it open.
  const overlapped = [0, 0, 0, 0, 0, 0];
  const containing = [0, 0, end?.row ?? 0, end?.column ?? 0, 0, 0];
  const handles = [(query as WithHandle<Query>)[0], handle];
  runtime._ts_query_matches_wasm(...handles, ...overlapped, ...containing, NO_LIMIT, maxStartDepth);
  runtime.currentQueryProgressCallback = null;
  return { count: runtime.HEAP32[transfer] as number, address: runtime.HEAP32[transfer + 1] as number };
}
