import type { Node, QueryMatch } from "web-tree-sitter";
import { fieldText } from "../nodes.js";

const FUNCTION = /^(?:arrow_function|function_expression|generator_function)$/;
/** Calls whose result can be treated as the function passed to them. */
const WRAPPER = /^(?:\w+\.)?(?:useCallback|useEffectEvent|computed|debounce|throttle)$/;
/** Calls whose result can be treated as the object passed to them. */
const OBSERVER = /^(?:makeAutoObservable|observable|reactive)$/;

/** Adds a `@nested` capture for each function that a `@factory` body declares directly, or returns in an object. */
export function markNested(matches: readonly QueryMatch[]): QueryMatch[] {
  const bodies = matches.flatMap(
    ({ captures }) => captures.find(({ name }) => name === "factory")?.node ?? [],
  );
  const nested: Node[] = [];
  let end = 0;
  for (const body of bodies.sort((a, b) => a.startIndex - b.startIndex)) {
    if (body.startIndex < end) continue;
    end = body.endIndex;
    const found = body.type === "statement_block" ? body.namedChildren.flatMap(declaredBy) : membersOf(body);
    for (const node of found) nested.push(node);
  }
  const captures = nested.map((node) => ({ name: "nested", node, patternIndex: -1 }));
  return [...matches, { patternIndex: -1, captures }];
}

function declaredBy(statement: Node): Node[] {
  const { type } = statement;
  if (type.endsWith("function_declaration")) return [statement];
  if (type === "return_statement") return membersOf(statement.firstNamedChild);
  if (type !== "lexical_declaration" && type !== "variable_declaration") return [];
  const declarators = statement.namedChildren.filter((each) => isFunction(each.childForFieldName("value")));
  return declarators.length > 0 ? [statement, ...declarators] : [];
}

function isFunction(value: Node | null): boolean {
  return value !== null && (FUNCTION.test(value.type) || isCallOf(value, WRAPPER));
}

function membersOf(value: Node | null | undefined): Node[] {
  let object = value?.type === "parenthesized_expression" ? value.firstNamedChild : value;
  if (object && isCallOf(object, OBSERVER)) object = object.childForFieldName("arguments")?.firstNamedChild;
  if (object?.type !== "object") return [];
  // Zustand's guides gather a store's actions under one key.
  return object.namedChildren.flatMap((member) =>
    fieldText(member, "key") === "actions"
      ? (member.childForFieldName("value")?.namedChildren ?? [])
      : member,
  );
}

function isCallOf(node: Node, callee: RegExp): boolean {
  return node.type === "call_expression" && callee.test(fieldText(node, "function") ?? "");
}
