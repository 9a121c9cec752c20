import type { Chunk, Outline } from "../../../core/outline.js";
import { TAG_OWNER } from "../../../core/uses.js";
import { Lines } from "../../../text/lines.js";
import { chunkCode } from "../../code-chunks.js";
import type { OutlineAs, Reader } from "../../grammar.js";
import { javascript } from "../javascript/grammar.js";
import { blank } from "../template/code.js";
import { type Engine, pascalCase } from "../template/engine.js";
import { svelteTemplate, vueTemplate } from "../template/engines/components.js";
import type { Tag } from "../template/mentions.js";
import { templateUses } from "../template/read.js";
import { declaredIn, lookupIn, setWatchersApart } from "./lookup.js";
import { type Markup, readMarkup, type Script } from "./markup.js";

export const vue: Reader = {
  name: "vue",
  language: "vue",
  extensions: [".vue"],
  notation: javascript.notation,
  read: (text, outlineAs) => readComponent(text, outlineAs, vueTemplate, vueName),
};

export const svelte: Reader = {
  ...vue,
  name: "svelte",
  language: "svelte",
  extensions: [".svelte"],
  read: (text, outlineAs) => readComponent(text, outlineAs, svelteTemplate, (tag) => tag),
};

/** The grammar for each value of `lang`. When two blocks differ, the grammar listed first reads both. */
const GRAMMARS = new Map([
  ["tsx", "tsx"],
  ["ts", "typescript"],
  ["typescript", "typescript"],
  ["jsx", "javascript"],
  ["js", "javascript"],
]);

export async function readComponent(
  text: string,
  outlineAs: OutlineAs,
  engine: Engine,
  nameOf: (tag: string) => string,
  markup = readMarkup(text),
): Promise<Outline> {
  const lines = new Lines(text);
  const { source, grammar } = scriptOf(text, markup);
  const outline = await outlineAs(source, grammar);

  for (const { src, tagStart } of markup.scripts)
    if (src) outline.imports.push({ source: src, names: [], line: lines.lineAt(tagStart) });
  // Importing the file gives the component, so there is always a default export.
  if (!outline.exports.some(({ name }) => name === "default"))
    outline.exports.unshift({ name: "default", line: 1 });
  setWatchersApart(outline, source, lines);
  const declared = declaredIn(outline);
  const tags = markup.tags.flatMap(({ name, start }): Tag[] => {
    const names = nameOf(name).split(".");
    const isComponent = names.length > 1 || /^[A-Z]/.test(nameOf(name));
    return isComponent ? [{ names, start, owner: declared.has(names[0] ?? "") ? "" : TAG_OWNER }] : [];
  });
  const script = {
    outline,
    markup: blank(text, markup.raw),
    lookup: lookupIn(
      outline,
      source,
      markup.scripts.some(({ src }) => src),
    ),
    tags,
  };
  const { uses, unclosed } = templateUses(lines, engine, script);
  outline.uses = uses;
  const sections = markup.blocks.map((start) => lines.lineAt(start));
  outline.chunks = chunkCode(lines, outline.symbols, { sections }).map(
    (chunk): Chunk => ({ ...chunk, type: "component" }),
  );
  const problem = problemOf({ unclosed, ...markup }, lines);
  if (problem) outline.problem = problem;
  return outline;
}

/** Returns a component's scripts as one module, with their offsets unchanged, and the grammar for it. */
export function scriptOf(text: string, markup = readMarkup(text)): { source: string; grammar: string } {
  const scripts = markup.scripts.filter(({ lang = "js" }) => GRAMMARS.has(lang));
  const grammar = [...GRAMMARS].find(([lang]) => scripts.some((each) => each.lang === lang))?.[1];
  return { source: onlyScripts(text, scripts), grammar: grammar ?? "javascript" };
}

/** Blanks everything but the scripts, so that they parse as one module and keep their lines and columns. */
function onlyScripts(text: string, scripts: readonly Script[]): string {
  let result = "";
  for (const { start, end } of scripts) {
    const blanks = text.slice(result.length, start).replace(/[^\n]+/g, (line) => " ".repeat(line.length));
    result += (result === "" ? blanks : withDivider(blanks)) + text.slice(start, end);
  }
  return result;
}

/**
 * Keeps a block's last statement from running into the next block. A `;` on a later line
 * would extend that statement.
 */
function withDivider(blanks: string): string {
  return blanks.includes("\n  ") ? blanks.replace("\n  ", "\n{}") : blanks.replace(" ", ";");
}

function problemOf({ scripts, unclosed }: Markup, lines: Lines): string | undefined {
  if (unclosed !== undefined) return `syntax error at line ${lines.lineAt(unclosed)}`;
  const unread = scripts.find(({ lang = "js" }) => !GRAMMARS.has(lang));
  return unread && `no parser for the script at line ${lines.lineAt(unread.tagStart)}`;
}

/** Vue treats `<cart-row>` as `CartRow`. */
function vueName(tag: string): string {
  return tag.includes("-") ? pascalCase(tag) : tag;
}
