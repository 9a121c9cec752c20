import { Node, type Point, type Query, type QueryCapture, type QueryMatch, type Tree } from "web-tree-sitter";
import type { Runtime } from "./parser.js";

// `Query.matches` spends longer on making its nodes than the query does on finding them. So this reads the runtime's
// results itself. It relies on the pinned release of web-tree-sitter, and a test compares the two.

export interface MatchOptions {
  /** True cancels the query. */
  progressCallback(): boolean;
  maxStartDepth: number;
  endContainingPosition: Point | undefined;
}

/** What web-tree-sitter's objects have beside their declared members. `0` is a handle. */
type Internal<Wrapper> = Wrapper & {
  0: number;
  textPredicates: ((captures: QueryCapture[]) => boolean)[][];
};

/** In 32-bit numbers: an id, an offset, a row, a column and an alias. */
const NODE_WIDTH = 5;
const NO_LIMIT = 2 ** 32 - 1;

/** A `Node` that is cheap to make, and knows its end. */
class CapturedNode {
  readonly id: number;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly #row: number;
  readonly #column: number;
  readonly #alias: number;

  constructor(
    readonly tree: Internal<Tree>,
    runtime: Runtime,
    transfer: number,
    at: number,
  ) {
    const heap = runtime.HEAP32;
    this.id = heap[at] as number;
    this.startIndex = heap[at + 1] as number;
    this.#row = heap[at + 2] as number;
    this.#column = heap[at + 3] as number;
    this.#alias = heap[at + 4] as number;
    for (let field = 0; field < NODE_WIDTH; field++) heap[transfer + field] = heap[at + field] as number;
    this.endIndex = runtime._ts_node_end_index_wasm(tree[0]);
  }

  get 0(): number {
    return this.#alias;
  }

  get startPosition(): Point {
    return { row: this.#row, column: this.#column };
  }
}
Object.setPrototypeOf(CapturedNode.prototype, Node.prototype);

/** As `query.matches(root, options)`. */
export function matchesOf(runtime: Runtime, query: Query, root: Node, options: MatchOptions): QueryMatch[] {
  const transfer = runtime._ts_init() >>> 2;
  const [count, address] = runQuery(runtime, query, root, options);
  const { captureNames, textPredicates, setProperties } = query as Internal<Query>;
  const matches: QueryMatch[] = [];
  for (let done = 0, at = address >>> 2; done < count; done++) {
    const patternIndex = runtime.HEAP32[at++] as number;
    const captures = new Array<QueryCapture>(runtime.HEAP32[at++] as number);
    for (let capture = 0; capture < captures.length; capture++, at += NODE_WIDTH) {
      const name = captureNames[runtime.HEAP32[at++] as number] as string;
      const node = new CapturedNode(root.tree as Internal<Tree>, runtime, transfer, at) as unknown as Node;
      captures[capture] = { patternIndex, name, node };
    }
    if (passes(captures, textPredicates[patternIndex] ?? []))
      matches.push({ patternIndex, captures, setProperties: setProperties[patternIndex] });
  }
  runtime._free(address);
  return matches;
}

function passes(captures: QueryCapture[], predicates: Internal<Query>["textPredicates"][number]): boolean {
  for (const predicate of predicates) if (!predicate(captures)) return false;
  return true;
}

function runQuery(
  runtime: Runtime,
  query: Query,
  root: Node,
  { progressCallback, maxStartDepth, endContainingPosition: end }: MatchOptions,
): [count: number, address: number] {
  const transfer = runtime._ts_init() >>> 2;
  const { id, startIndex, startPosition, tree, 0: alias } = root as Internal<Node>;
  runtime.HEAP32.set([id, startIndex, startPosition.row, startPosition.column, alias], transfer);
  runtime.currentQueryProgressCallback = progressCallback;
  // Each range is a start and an end as points, and then as offsets. Zeros leave it open.
  const overlapped = [0, 0, 0, 0, 0, 0];
  const containing = [0, 0, end?.row ?? 0, end?.column ?? 0, 0, 0];
  const handles = [(query as Internal<Query>)[0], (tree as Internal<Tree>)[0]];
  runtime._ts_query_matches_wasm(...handles, ...overlapped, ...containing, NO_LIMIT, maxStartDepth);
  runtime.currentQueryProgressCallback = null;
  return [runtime.HEAP32[transfer] as number, runtime.HEAP32[transfer + 1] as number];
}
