import { countLeading } from "../core/collections.js";
import { type CodeSymbol, qualifiedName, type SymbolKind } from "../core/outline.js";
import { type Lines, shorten } from "../text/lines.js";
import type { Captures } from "./captures.js";
import { type Definition, MAX_NAME } from "./definitions.js";
import { docOf } from "./doc.js";
import { extentsOf } from "./extents.js";
import type { LanguageRules } from "./grammar.js";
import { Signatures } from "./signature.js";
import { lastSpanIn, type Span } from "./spans.js";

/** A symbol, with what the rule for `exported` needs to know about it. */
export interface FoundSymbol {
  symbol: CodeSymbol;
  visibility: string | undefined;
}

/** A symbol that later ones may lie inside. */
interface Scope extends Span {
  index: number;
  /** The `parent` of its members. */
  owner: string | undefined;
  isType: boolean;
}

const TYPE_KINDS: ReadonlySet<SymbolKind> = new Set(["class", "interface", "enum"]);

export function buildSymbols(
  definitions: readonly Definition[],
  captures: Captures,
  lines: Lines,
  rules: LanguageRules,
): FoundSymbol[] {
  const { text } = lines;
  const signatures = new Signatures(text, captures.cuts);
  const branchesBefore = (offset: number): number => countLeading(captures.branches, (at) => at < offset);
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
    const parent = isBlock ? undefined : (owner ?? scope?.owner);
    const belongsToType = owner !== undefined || scope?.isType === true;
    const line = lines.lineAt(start);
    const endLine = lines.lineAt(end - 1);
    const symbol: CodeSymbol = {
      name: (isBlock && owner) || definition.name,
      kind: kindOf(definition.kind, parent, belongsToType),
      signature: signatures.of(definition, head),
      line,
      column: start - lines.offsetOf(line) + 1,
      endLine,
      endColumn: end - lines.offsetOf(endLine) + 1,
      exported: false,
      complexity: 1 + branchesBefore(end) - branchesBefore(start),
    };
    if (parent !== undefined) symbol.parent = parent;
    if (scope) symbol.container = scope.index;
    const doc = docOf(text, comments, captures.docstrings.get(definition.bodyStart ?? -1));
    if (doc !== undefined) symbol.doc = doc;
    const docLine = comments[0] ? lines.lineAt(comments[0].start) : line;
    if (docLine < line) symbol.docLine = docLine;

    scopes.push({
      start: definition.start,
      end: definition.end,
      index,
      owner: isBlock ? (owner ?? scope?.owner) : shorten(qualifiedName(symbol), MAX_NAME),
      isType: isBlock ? belongsToType : TYPE_KINDS.has(symbol.kind),
    });
    const beforeName = { start: definition.start, end: definition.nameStart };
    const modifier = lastSpanIn(captures.visibilities, beforeName) ?? lastSpanIn(captures.visibilities, head);
    return { symbol, visibility: modifier && text.slice(modifier.start, modifier.end) };
  });
}

/** Many grammars spell a member and a free definition alike. */
function kindOf(kind: SymbolKind, parent: string | undefined, belongsToType: boolean): SymbolKind {
  if (kind === "function" && belongsToType) return "method";
  if (kind === "variable" && belongsToType) return "property";
  return kind === "method" && parent === undefined ? "function" : kind;
}
