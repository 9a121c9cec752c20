import { lowerBound } from "../core/numbers.js";
import { type CodeSymbol, isTypeWithMembers, qualifiedName, type SymbolKind } from "../core/outline.js";
import { type Lines, shorten } from "../text/lines.js";
import type { Captures } from "./captures.js";
import { type Definition, MAX_NAME } from "./definitions.js";
import { docOf, innerDocs } from "./doc.js";
import { extentsOf } from "./extents.js";
import type { LanguageRules } from "./grammar.js";
import { joinRepeats } from "./repeats.js";
import { Signatures } from "./signature.js";
import type { Span } from "./spans.js";
import { Visibilities } from "./visibility.js";

/** A symbol, with what later steps need to know about it. */
export interface FoundSymbol {
  symbol: CodeSymbol;
  definition: Definition;
  /** The `parent` that the symbol's members would have. */
  owner: string | undefined;
  visibility: string | undefined;
}

/** A symbol that may contain later symbols. */
interface Scope extends Span {
  index: number;
  /** The `parent` of the symbol's members. */
  owner: string | undefined;
  isType: boolean;
}

export function buildSymbols(
  found: readonly Definition[],
  captures: Captures,
  lines: Lines,
  rules: LanguageRules,
): FoundSymbol[] {
  const { text } = lines;
  const definitions = joinRepeats(found, captures, text);
  const visibilities = new Visibilities(definitions, captures, text);
  const ownDocs = innerDocs(definitions, captures);
  const paths = new Set(captures.named("name.path").map((node) => node.startIndex));
  const signatures = new Signatures(text, captures.cuts);
  const branchesBefore = (offset: number): number => lowerBound(captures.branches, offset);
  const scopes: Scope[] = [];

  return extentsOf(definitions, text, captures.leaders).map((extent, index) => {
    const { definition, start, end, head, comments } = extent;
    // Names that share one declaration start together, and are not each other's members.
    const isOutside = (scope: Scope | undefined): boolean =>
      scope !== undefined && (scope.end <= definition.start || scope.start === definition.start);
    while (isOutside(scopes.at(-1))) scopes.pop();
    const scope = scopes.at(-1);
    const isBlock = definition.kind === "block";
    const owner = definition.owner && rules.ownerName?.(definition.owner);
    const place = { name: definition.name, parent: isBlock ? undefined : (owner ?? scope?.owner) };
    const { name, parent } = paths.has(definition.nameStart) ? followPath(place) : place;
    const belongsToType = owner !== undefined || scope?.isType === true;
    const line = lines.lineAt(start);
    const endLine = lines.lineAt(end - 1);
    const symbol: CodeSymbol = {
      name: (isBlock && owner) || name,
      kind: kindOf(definition.kind, parent, belongsToType),
      signature: signatures.of(definition, head),
      line,
      column: start - lines.offsetOf(line) + 1,
      endLine,
      endColumn: end - lines.offsetOf(endLine) + 1,
      exported: false,
      complexity: 1 + branchesBefore(end) - branchesBefore(start) + (definitions[index]?.furtherClauses ?? 0),
    };
    if (parent !== undefined) symbol.parent = parent;
    if (scope) symbol.container = scope.index;
    const ownDoc = ownDocs.get(definition);
    const doc = docOf(
      text,
      ownDoc ? [ownDoc] : comments,
      captures.docstrings.get(definition.bodyStart ?? -1),
    );
    if (doc !== undefined) symbol.doc = doc;
    const docLine = comments[0] ? lines.lineAt(comments[0].start) : line;
    if (docLine < line) symbol.docLine = docLine;

    const memberOwner = isBlock ? (owner ?? scope?.owner) : shorten(qualifiedName(symbol), MAX_NAME);
    scopes.push({
      start: definition.start,
      end: definition.end,
      index,
      owner: memberOwner,
      isType: isBlock ? belongsToType : isTypeWithMembers(symbol.kind),
    });
    const visibility = visibilities.of(definition, name, head, definitions[scope?.index ?? -1]);
    return { symbol, definition, owner: memberOwner, visibility };
  });
}

interface Place {
  name: string;
  parent: string | undefined;
}

/** `A::B` and `A.B` name a `B` inside `A`. A leading `::` starts from the top, and `:a` is just `a`. */
function followPath({ name: path, parent }: Place): Place {
  const pieces = path.split(/[.:\s]+/).filter((piece) => piece !== "");
  const name = pieces.pop() ?? path;
  if (parent !== undefined && !path.startsWith("::")) pieces.unshift(parent);
  return { name, parent: shorten(pieces.join("."), MAX_NAME) || undefined };
}

/**
 * Corrects a kind by its context, since many grammars use the same node for a member and a free definition.
 */
function kindOf(kind: SymbolKind, parent: string | undefined, belongsToType: boolean): SymbolKind {
  if (kind === "function" && belongsToType) return "method";
  if (kind === "variable" && belongsToType) return "property";
  return kind === "method" && parent === undefined ? "function" : kind;
}
