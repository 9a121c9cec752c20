import type { Node, QueryCapture, QueryMatch } from "web-tree-sitter";
import { SYMBOL_KINDS, type SymbolKind } from "../core/outline.js";
import { coverageOf, type Span, skipSpaceBefore, sortSpans, spanOf } from "./spans.js";

/** A match with a `@definition.<kind>` capture. */
export interface DefinitionMatch {
  node: Node;
  kind: SymbolKind;
  pattern: number;
  parts: QueryCapture[];
  /** The name from `#set! name`, for a definition that has no name in the source. */
  fixedName: string | undefined;
}

/** Text that a signature leaves out or shortens. */
export interface Cut extends Span {
  role: "comment" | "prefix" | "local";
}

/** A match that declares a name and says what the name holds. */
export interface BindingMatch {
  /** An `outer` binding belongs to the scope around its own scope, and a `field` belongs to the instance. */
  role: "local" | "outer" | "field";
  name: Span;
  type: Span | undefined;
  value: Span | undefined;
}

/** A query's results, grouped by meaning and sorted by offset. CONTRIBUTING.md describes each capture. */
export interface Captures {
  definitions: DefinitionMatch[];
  statements: Node[];
  /** Whether a definition at this offset is left out of the outline. */
  isHidden(offset: number): boolean;
  cuts: Cut[];
  /** Comments and prefixes, by the offset at which they end. */
  leaders: Map<number, Cut>;
  visibilities: Span[];
  /** Docstrings, by the offset at which they start. */
  docstrings: Map<number, Span>;
  branches: number[];
  imports: Node[];
  exports: Node[];
  bindings: BindingMatch[];
  /** The keys that count as mentions, by offset, each with the type that has that field. */
  keys: Map<number, Span | undefined>;
  /** The nodes of any other capture. */
  named(name: string): Node[];
}

const BINDING_ROLES = new Map<string, BindingMatch["role"]>([
  ["binding", "local"],
  ["binding.outer", "outer"],
  ["binding.field", "field"],
]);

const KINDS = new Map(SYMBOL_KINDS.map((kind) => [`definition.${kind}`, kind]));

type Groups = Pick<Captures, "definitions" | "bindings" | "keys"> & { nodes: Map<string, Node[]> };

function groupCaptures(matches: readonly QueryMatch[]): Groups {
  const definitions: DefinitionMatch[] = [];
  const bindings: BindingMatch[] = [];
  const keys = new Map<number, Span | undefined>();
  const nodes = new Map<string, Node[]>();
  for (const { patternIndex: pattern, captures: parts, setProperties } of matches) {
    for (const { name, node } of parts) {
      const others = nodes.get(name);
      if (others) {
        others.push(node);
        continue;
      }
      const kind = KINDS.get(name);
      const role = BINDING_ROLES.get(name);
      if (role) bindings.push(bindingOf(role, node, parts));
      else if (name === "bindings") addBindingsIn(node, bindings);
      else if (name === "key") keys.set(node.startIndex, spanNamed(parts, "key.of"));
      else if (kind)
        definitions.push({ node, kind, pattern, parts, fixedName: setProperties?.name ?? undefined });
      else nodes.set(name, [node]);
    }
  }
  return { definitions, bindings, keys, nodes };
}

export function sortCaptures(matches: readonly QueryMatch[], text: string): Captures {
  const { definitions, bindings, keys, nodes } = groupCaptures(matches);
  const all = (name: string): Node[] => nodes.get(name) ?? [];
  const inOrder = (name: string): Node[] => all(name).sort((a, b) => a.startIndex - b.startIndex);
  // Some grammars count the line break as part of a comment.
  const cutsOf = (role: Cut["role"]): Cut[] =>
    all(role).map((node) => ({ start: node.startIndex, end: skipSpaceBefore(text, node.endIndex), role }));

  const leaders = cutsOf("comment").concat(cutsOf("prefix"));
  const locals = cutsOf("local");
  const transparent = new Set(all("transparent").map((node) => node.startIndex));
  const hidden = all("hidden").map(spanOf).concat(locals);
  return {
    definitions: definitions.sort((a, b) => a.node.startIndex - b.node.startIndex || a.pattern - b.pattern),
    statements: inOrder("statement"),
    isHidden: coverageOf(hidden.filter(({ start }) => !transparent.has(start))),
    cuts: sortSpans(leaders.concat(locals)),
    leaders: new Map(leaders.map((cut) => [cut.end, cut])),
    visibilities: sortSpans(all("visibility").map(spanOf)),
    docstrings: new Map(all("docstring").map((node) => [node.startIndex, spanOf(node)])),
    branches: inOrder("branch").map((node) => node.startIndex),
    imports: inOrder("import"),
    exports: inOrder("export"),
    bindings: bindings.sort((a, b) => a.name.start - b.name.start),
    keys,
    named: inOrder,
  };
}

/**
 * Binds each name of a declaration to its type. A query pattern that paired them
 * would take more than linear time.
 */
function addBindingsIn(declaration: Node, bindings: BindingMatch[]): void {
  const typeNode = declaration.childForFieldName("type");
  const type = typeNode ? spanOf(typeNode) : undefined;
  for (const name of declaration.childrenForFieldName("name")) {
    if (name.isNamed) bindings.push({ role: "local", name: spanOf(name), type, value: undefined });
  }
}

function bindingOf(role: BindingMatch["role"], node: Node, parts: readonly QueryCapture[]): BindingMatch {
  return {
    role,
    name: spanOf(node),
    type: spanNamed(parts, "binding.type"),
    value: spanNamed(parts, "binding.value"),
  };
}

function spanNamed(parts: readonly QueryCapture[], name: string): Span | undefined {
  const part = parts.find((each) => each.name === name);
  return part && spanOf(part.node);
}
