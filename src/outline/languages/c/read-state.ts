import type { Node, QueryMatch } from "web-tree-sitter";
import { matchOf, type Parts } from "../matches.js";

/** A namespace, a type's body or a part of it under an access label. */
interface Region {
  end: number;
  /** The enclosing namespaces, which form the start of a member's `parent`. */
  spaces: readonly Node[];
  /** Whether other files can reach what is declared here. */
  isOpen: boolean;
}

const FILE: Region = { end: Infinity, spaces: [], isOpen: true };

/** The state of one pass over a file's matches, which come in source order. */
export class ReadState {
  readonly matches: QueryMatch[] = [];
  /** The end of the outermost function's declaration. Anything that starts before it is local. */
  localUntil = 0;
  /**
   * The outermost `template <…>`, `friend` or `extern "C"` before a declaration, by the declaration's start.
   */
  readonly wrappers = new Map<number, Node>();
  /** The typedef or variable that names a struct, by the id of the struct's node. */
  readonly holders = new Map<number, { declaration: Node; isListed: boolean }>();
  readonly #regions: Region[] = [];

  constructor(
    readonly text: string,
    readonly isCpp: boolean,
  ) {}

  add(parts: Parts, name?: string): void {
    this.matches.push(matchOf(parts, name));
  }

  textOf(node: Node): string {
    return this.text.slice(node.startIndex, node.endIndex);
  }

  regionAt({ startIndex }: Node): Region {
    while ((this.#regions.at(-1) ?? FILE).end <= startIndex) this.#regions.pop();
    return this.#regions.at(-1) ?? FILE;
  }

  enter(region: Region): void {
    this.#regions.push(region);
  }
}
