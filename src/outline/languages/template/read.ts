import type { Outline } from "../../../core/outline.js";
import type { Uses } from "../../../core/uses.js";
import { TAG_OWNER } from "../../../core/uses.js";
import { Lines } from "../../../text/lines.js";
import type { OutlineAs } from "../../grammar.js";
import { withEndpoints } from "../../uses/mentions.js";
import { chunkTemplate } from "./chunks.js";
import { findCode, withoutComments } from "./code.js";
import { type Element, readElements } from "./elements.js";
import type { Engine } from "./engine.js";
import { type Lookup, type Tag, TemplateMentions } from "./mentions.js";
import { referencesIn, scriptUrlsIn, urlsIn } from "./references.js";

/** The script that shares a file with a template. */
export interface Script {
  outline: Outline;
  /** The file's text with the script blanked. */
  markup: string;
  lookup: Lookup;
  tags?: readonly Tag[];
}

/** Outlines a file that is a template. */
export async function readTemplate(
  text: string,
  engine: Engine,
  outlineAs: OutlineAs,
  script?: Script,
): Promise<Outline> {
  const lines = new Lines(text);
  const { uses, elements, markup, unclosed } = templateUses(lines, engine, script);
  const symbols = script?.outline.symbols ?? [];
  const outline: Outline = {
    symbols,
    imports: [],
    exports: [],
    uses: withEndpoints(uses, { senders: await scriptUrlsIn(markup, elements, outlineAs) }),
    chunks: chunkTemplate(lines, symbols, engine.sections),
  };
  const problem =
    unclosed === undefined ? script?.outline.problem : `syntax error at line ${lines.lineAt(unclosed)}`;
  if (problem) outline.problem = problem;
  return outline;
}

/** Returns the template's mentions together with its script's. */
export function templateUses(
  lines: Lines,
  engine: Engine,
  script?: Script,
): { uses: Uses; markup: string; elements: Element[]; unclosed: number | undefined } {
  const markup = withoutComments(script?.markup ?? lines.text, engine);
  const elements = readElements(markup);
  const { code, unclosed } = findCode(markup, elements, engine);
  const mentions = new TemplateMentions(lines, engine, script?.outline.uses, script?.lookup);
  mentions.addCode(markup, code);
  for (const tag of script?.tags ?? []) mentions.addTag(tag);
  for (const { 1: name = "", index: start } of engine.tags ? markup.matchAll(engine.tags) : [])
    mentions.addTag({ names: [name], start, owner: TAG_OWNER });
  const { senders, links } = referencesIn(lines, markup, engine.references);
  const uses = withEndpoints(mentions.uses, {
    links,
    senders: senders.concat(urlsIn(lines, markup, elements)),
  });
  return { uses, markup, elements, unclosed };
}
