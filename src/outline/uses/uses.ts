import type { Outline } from "../../core/outline.js";
import { packSites, type Role, type Site, type Term, UNKNOWN, type Uses } from "../../core/uses.js";
import type { Lines } from "../../text/lines.js";
import type { Captures } from "../captures.js";
import type { InlineHandler } from "../frameworks/inline-symbols.js";
import { FrameworkReader } from "../frameworks/read.js";
import type { Layout } from "../layout.js";
import type { LoadedGrammar } from "../load.js";
import { sortSpans, spanOf } from "../spans.js";
import type { Supertype } from "../traits.js";
import { readIdioms } from "./idioms.js";
import { type Binding, mergeBindings } from "./locals.js";
import { USUAL_SYNTAX } from "./syntax.js";
import { Terms } from "./terms.js";
import { type Gap, scanWords, type Word } from "./words.js";

export interface Parsed {
  outline: Outline;
  layout: Layout;
  captures: Captures;
  supertypes: readonly Supertype[];
  lines: Lines;
  grammar: LoadedGrammar;
  language: string;
  earlierTerms: Term[];
}

/** In these languages a class's own members are not in scope in its list of supertypes. */
const NAMES_BASES_OUTSIDE = /^(?:java|kotlin|scala|csharp|python|cpp)$/;

/** Finds the names that a file's code mentions, except local variables, and its framework endpoints. */
export function findUses(parsed: Parsed): { uses: Uses; inlineHandlers: InlineHandler[] } {
  const { outline, layout, captures, supertypes, lines, grammar, language } = parsed;
  const { text } = lines;
  const syntax = { ...USUAL_SYNTAX, ...grammar.rules.syntax };
  const imported = new Set(
    outline.imports.flatMap(({ names }) => names.map(({ name, alias }) => alias ?? name)),
  );
  // Many keywords are reserved only in some places.
  const known = new Set([
    ...imported,
    ...syntax.self,
    ...syntax.base,
    ...outline.symbols.map(({ name }) => name),
  ]);
  const isKeyword = (name: string): boolean => grammar.keywords.has(name) && !known.has(name);
  const [gaps, frameworks] = [gapsOf(captures, text), new FrameworkReader(language)];
  const words = scanWords(text, gaps, syntax, isKeyword, frameworks.see);
  grammar.rules.refineWords?.(words, captures, text);
  const bindings = mergeBindings(captures.bindings);
  readIdioms(grammar.language, words, bindings, { text, layout });
  const terms = new Terms(text, words, layout, syntax, parsed.earlierTerms);

  if (NAMES_BASES_OUTSIDE.test(grammar.language)) for (const each of supertypes) terms.lookOutside(each);

  declareVariables(terms, bindings, imported, parsed);
  for (const [key, type] of captures.keys) if (type) terms.makeMember(key, type);

  const roles = new Map<number, Role>(captures.named("call").map((node) => [node.startIndex, "call"]));
  for (const supertype of supertypes) roles.set(terms.headOf(supertype)?.start ?? -1, supertype.role);
  const sites = sitesOf(words, { terms, roles, bindings }, parsed);

  const types = typesOf(terms, bindings, layout);
  const heritage = supertypes.flatMap((each): Uses["supertypes"] =>
    each.symbol === undefined ? [] : [[each.symbol, terms.valueIn(each)]],
  );
  const fields = terms.fields();
  const isKnown = ([, term]: [number, number]): boolean => term !== UNKNOWN;
  const file = frameworks.read({ language, lines, layout, terms, gaps, supertypes });
  const uses: Uses = {
    terms: terms.list,
    sites: packSites(
      file.sites.length > 0 ? file.sites.concat(sites).sort((a, b) => a.line - b.line) : sites,
    ),
    types: types.filter(isKnown),
    supertypes: heritage.filter(isKnown),
    ...(fields.length > 0 && { fields }),
  };
  const found = Object.entries(file.found).filter(([, list]) => list.length > 0);
  if (found.length > 0) uses.endpoints = Object.fromEntries(found);
  return { uses, inlineHandlers: file.inlineHandlers };
}

function declareVariables(
  terms: Terms,
  bindings: ReadonlyMap<number, Binding>,
  imported: ReadonlySet<string>,
  { outline, layout, lines }: Parsed,
): void {
  const importLines = new Set(outline.imports.map(({ line }) => line));
  for (const binding of bindings.values()) {
    const { start, end } = binding.name;
    // `const fs = require("fs")` is an import, though it looks like a variable.
    const isImport =
      imported.has(lines.text.slice(start, end)) && importLines.has(lines.lineAt(binding.visibleFrom - 1));
    if (!layout.declared.has(start) && !isImport) terms.declare(binding);
  }
}

function typesOf(terms: Terms, bindings: ReadonlyMap<number, Binding>, layout: Layout): Uses["types"] {
  const types: Uses["types"] = [];
  for (const { name, source } of bindings.values()) {
    const symbol = layout.declared.get(name.start);
    if (symbol) types.push([symbol.index, terms.valueIn(source)]);
  }
  return types;
}

function sitesOf(
  words: readonly Word[],
  { terms, roles, bindings }: { terms: Terms; roles: Map<number, Role>; bindings: Map<number, Binding> },
  { layout, lines }: Parsed,
): Site[] {
  const sites: Site[] = [];
  /** By term, the line of its last site. */
  const lastLines = new Map<number, number>();
  let line = 1;
  for (const word of words) {
    while (word.start >= lines.offsetOf(line + 1)) line++;
    const role = roles.get(word.start);
    const declared = layout.declared.get(word.start);
    const isDeclaration = declared ? declared.symbol.kind !== "block" : bindings.has(word.start);
    const term = isDeclaration && !role && word.receiver === undefined ? undefined : terms.mentionOf(word);
    if (term === undefined || (declared && isDeclaration && !role)) continue;
    // In `class A<T extends B> extends B`, the second mention says more, so it is kept too.
    if (lastLines.get(term) === line && role !== "extends" && role !== "implements") continue;
    lastLines.set(term, line);
    sites.push({ term, line, role: role ?? (word.isCalled ? "call" : "use") });
  }
  return sites;
}

/**
 * Returns the spans that are not scanned for names. They include imports, since the
 * outline already lists those.
 */
function gapsOf(captures: Captures, text: string): Gap[] {
  const gaps: Gap[] = [];
  for (const { start, end, role } of captures.cuts)
    if (role === "comment") gaps.push({ start, end, isBlank: true });
  const imports = new Set(captures.imports);
  for (const node of captures.named("literal").concat(captures.imports)) {
    const { start, end } = spanOf(node);
    const isCode = imports.has(node) || (text[start] === "#" && node.type === "attribute_item");
    if (!captures.keys.has(start)) gaps.push({ start, end, isBlank: false, isCode });
  }
  return sortSpans(gaps);
}
