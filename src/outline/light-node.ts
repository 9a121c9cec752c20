import { Node, type Point, type Tree } from "web-tree-sitter";
import type { Runtime } from "./parser.js";

// web-tree-sitter spends longer on making a node, and on handing one to WebAssembly, than tree-sitter does on finding
// it. This relies on the pinned release's layout of nodes, and a test compares the two kinds.

/** In 32-bit numbers: an id, an offset, a row, a column and an alias. */
export const NODE_WIDTH = 5;

/** web-tree-sitter's objects keep their handle in the member `0`. */
export type WithHandle<Wrapper> = Wrapper & { 0: number };

/** A tree, with what its nodes need to call the runtime. */
export class TreeAccess {
  readonly handle: number;
  /** The index in the heap at which calls take and leave their structures. */
  readonly transfer: number;

  constructor(
    readonly runtime: Runtime,
    readonly tree: Tree,
  ) {
    this.handle = (tree as WithHandle<Tree>)[0];
    this.transfer = runtime._ts_init() >>> 2;
  }

  get root(): Node {
    this.runtime._ts_tree_root_node_wasm(this.handle);
    return this.nodeAt(this.transfer);
  }

  /** Reads the node at an index in the heap. */
  nodeAt(at: number): Node {
    return new LightNode(this, at) as unknown as Node;
  }

  /** Reads and frees the list of nodes that the last call left. */
  takeNodes(): Node[] {
    const count = this.runtime.HEAP32[this.transfer] as number;
    const address = this.runtime.HEAP32[this.transfer + 1] as number;
    const nodes: Node[] = [];
    for (let index = 0; index < count; index++) nodes.push(this.nodeAt((address >>> 2) + index * NODE_WIDTH));
    if (count > 0) this.runtime._free(address);
    return nodes;
  }
}

/** A `Node` that is cheap to make, as are its children. It inherits whatever it does not define. */
class LightNode {
  readonly id: number;
  readonly startIndex: number;
  readonly endIndex: number;
  readonly #access: TreeAccess;
  readonly #row: number;
  readonly #column: number;
  readonly #alias: number;
  #children: Node[] | undefined;
  #namedChildren: Node[] | undefined;

  constructor(access: TreeAccess, at: number) {
    const heap = access.runtime.HEAP32;
    this.#access = access;
    this.id = heap[at] as number;
    this.startIndex = heap[at + 1] as number;
    this.#row = heap[at + 2] as number;
    this.#column = heap[at + 3] as number;
    this.#alias = heap[at + 4] as number;
    this.endIndex = this.#send()._ts_node_end_index_wasm(access.handle);
  }

  get 0(): number {
    return this.#alias;
  }

  get tree(): Tree {
    return this.#access.tree;
  }

  get startPosition(): Point {
    return { row: this.#row, column: this.#column };
  }

  get typeId(): number {
    return this.#send()._ts_node_symbol_wasm(this.#access.handle);
  }

  get isNamed(): boolean {
    return this.#send()._ts_node_is_named_wasm(this.#access.handle) === 1;
  }

  get descendantCount(): number {
    return this.#send()._ts_node_descendant_count_wasm(this.#access.handle);
  }

  get children(): Node[] {
    if (this.#children) return this.#children;
    this.#send()._ts_node_children_wasm(this.#access.handle);
    this.#children = this.#access.takeNodes();
    return this.#children;
  }

  get namedChildren(): Node[] {
    if (this.#namedChildren) return this.#namedChildren;
    this.#send()._ts_node_named_children_wasm(this.#access.handle);
    this.#namedChildren = this.#access.takeNodes();
    return this.#namedChildren;
  }

  childForFieldId(field: number): Node | null {
    const access = this.#access;
    this.#send()._ts_node_child_by_field_id_wasm(access.handle, field);
    return access.runtime.HEAP32[access.transfer] === 0 ? null : access.nodeAt(access.transfer);
  }

  childrenForFieldId(field: number): Node[] {
    this.#send()._ts_node_children_by_field_id_wasm(this.#access.handle, field);
    return this.#access.takeNodes();
  }

  /** Makes this node the subject of the runtime's next call. */
  #send(): Runtime {
    const { runtime, transfer } = this.#access;
    const heap = runtime.HEAP32;
    heap[transfer] = this.id;
    heap[transfer + 1] = this.startIndex;
    heap[transfer + 2] = this.#row;
    heap[transfer + 3] = this.#column;
    heap[transfer + 4] = this.#alias;
    return runtime;
  }
}
Object.setPrototypeOf(LightNode.prototype, Node.prototype);
