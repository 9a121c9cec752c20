import type { Node } from "web-tree-sitter";

/** A statement that can declare several names, as `const a = 1, b = 2` does. */
export interface Statement {
  start: number;
  /** The end offset of the keywords that the names share. */
  headEnd: number;
  /** Whether the names are in brackets, as in Go's `const (`. */
  isGroup: boolean;
}

const DECLARATOR = /_(declarator|spec|alias)$/;

/** Maps the id of each declarator to the statement that holds it. */
export function readStatements(nodes: readonly Node[]): Map<number, Statement> {
  const statements = new Map<number, Statement>();
  for (const node of nodes) {
    // Some grammars wrap a group in its own node.
    const children = node.children.flatMap((child) =>
      child.type.endsWith("_list") ? child.children : child,
    );
    // In C a declarator can be a bare name.
    const declarators = new Set(node.childrenForFieldName("declarator").map(({ id }) => id));
    let statement: Statement | undefined;
    for (const child of children) {
      const { type } = child;
      const isGroup = type === "(";
      if (!isGroup && !DECLARATOR.test(type) && !declarators.has(child.id)) continue;
      statement ??= { start: node.startIndex, headEnd: child.startIndex, isGroup };
      statements.set(child.id, statement);
    }
  }
  return statements;
}
