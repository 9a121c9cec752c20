import type { Outline } from "../core/outline.js";
import type { Term } from "../core/uses.js";
import { Lines } from "../text/lines.js";
import { sortCaptures } from "./captures.js";
import { hintsOf } from "./chunk-hints.js";
import { chunkCode } from "./code-chunks.js";
import { findDefinitions } from "./definitions.js";
import { withEmbedded } from "./embedded.js";
import { settleExports } from "./exports.js";
import { addInlineSymbols } from "./frameworks/inline-symbols.js";
import { isGrammar } from "./grammar.js";
import { Layout } from "./layout.js";
import { type LoadedGrammar, loadGrammar } from "./load.js";
import { DeadlineError, Parse } from "./parse.js";
import { plainOutline } from "./plain.js";
import { readTolerantly } from "./recovery.js";
import { descriptorNamed } from "./registry.js";
import { readInSections, SECTIONS, type SectionReader } from "./sections.js";
import { buildSymbols } from "./symbols.js";
import { addTraits } from "./traits.js";
import { findUses } from "./uses/uses.js";

/**
 * Outlines a text with `\n` line ends. Broken source gives whatever could be recovered, and a
 * parse that misses the deadline gives only chunks. Both set `problem`. Loading the grammar does
 * not count against the deadline.
 */
export async function outlineText(
  text: string,
  grammar: string | undefined,
  deadlineMs: number,
  sections = SECTIONS,
): Promise<Outline> {
  if (grammar === undefined) return plainOutline(text);
  const descriptor = descriptorNamed(grammar);
  if (descriptor && !isGrammar(descriptor))
    return descriptor.read(text, (inner, name) => outlineText(inner, name, deadlineMs));
  const loaded = await loadGrammar(grammar);
  const [language, deadline] = [descriptor?.language ?? grammar, performance.now() + deadlineMs];
  try {
    const outline = parseInSections(text, loaded, { language, deadline, sections });
    const fallback = outline.problem ? descriptor?.fallback : undefined;
    if (!fallback?.signs.test(text)) return outline;
    const other = await outlineText(text, fallback.grammar, deadlineMs, sections);
    return !other.problem || other.symbols.length > outline.symbols.length ? other : outline;
  } catch (error) {
    if (error instanceof DeadlineError) return plainOutline(text, `not parsed within ${deadlineMs} ms`);
    throw error;
  }
}

function parseInSections(
  text: string,
  grammar: LoadedGrammar,
  { language, deadline, sections }: { language: string; deadline: number; sections: typeof SECTIONS },
): Outline {
  let last: Parse | undefined;
  // A section that was found whole is read next, from the same tree.
  const parseOf = (section: string): Parse => {
    if (last?.source === section) return last;
    last?.free();
    last = new Parse(grammar, section, deadline - performance.now());
    return last;
  };
  const reader: SectionReader = {
    isWhole: (section) => !parseOf(section).root().hasError,
    read: (section, terms) => readOutline(parseOf(section), language, terms),
  };
  try {
    return readInSections(text, language, reader, sections);
  } finally {
    last?.free();
  }
}

function readOutline(parse: Parse, language: string, earlierTerms: Term[]): Outline {
  const { rules } = parse.grammar;
  const { matches, errorLine } = readTolerantly(parse);
  const lines = new Lines(parse.text);
  const captures = sortCaptures(withEmbedded(parse, matches), parse.text);
  const exportLists = captures.exports.filter((node) => !captures.isHidden(node.startIndex));
  const found = buildSymbols(findDefinitions(captures, parse.text), captures, lines, rules);
  const symbols = found.map(({ symbol }) => symbol);
  const outline: Outline = {
    symbols,
    imports: captures.imports.flatMap((node) => rules.readImports(node)),
    exports: settleExports(found, exportLists, rules),
    chunks: chunkCode(lines, symbols, hintsOf(captures, symbols, lines)),
  };
  const layout = new Layout(found, captures);
  const supertypes = addTraits(layout, captures, parse.text);
  const { uses, inlineHandlers } = findUses({
    outline,
    layout,
    captures,
    supertypes,
    lines,
    grammar: parse.grammar,
    language,
    earlierTerms,
  });
  outline.uses = uses;
  addInlineSymbols(outline, inlineHandlers, lines);
  rules.addTemplates?.(outline, captures, lines);
  const namespaces = captures.named("namespace");
  if (namespaces[0]) outline.namespace = namespaces[0].text;
  if (namespaces.length > 1 && rules.readNamespaces) outline.namespaces = rules.readNamespaces(namespaces);
  if (errorLine !== undefined) outline.problem = `syntax error at line ${errorLine}`;
  else if (parse.tooDeepLine) outline.problem = `nested too deeply at line ${parse.tooDeepLine}`;
  return outline;
}
