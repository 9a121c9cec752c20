import type { Outline } from "../../../core/outline.js";
import type { Lines } from "../../../text/lines.js";
import type { OutlineAs } from "../../grammar.js";
import { type Mention, usesOf } from "../../uses/mentions.js";
import { readBlocks } from "./blocks.js";

const IMPORT = /^import\s[\w$\s,{}*]{1,2000}["'][^"'\n]+["']/gm;
/** Matches a tag's name or the first name of an expression. After a backtick, it is only an example. */
const USE = /(?<!`)([<{])([A-Za-z_$][\w$]*(?:\.[\w$]+)*)/g;

/** Adds an MDX page's imports and their uses to its outline. Those in code blocks are only examples. */
export async function withModules(outline: Outline, lines: Lines, outlineAs: OutlineAs): Promise<Outline> {
  const { prose } = readBlocks(lines);
  const matchesOf = (pattern: RegExp): { match: RegExpExecArray; line: number }[] =>
    prose.flatMap((range) =>
      Array.from(lines.slice(range).matchAll(pattern), (match) => ({
        match,
        line: lines.lineAt(lines.offsetOf(range.startLine) + match.index),
      })),
    );
  let [source, reached] = ["", 1];
  for (const { match, line } of matchesOf(IMPORT)) {
    source += "\n".repeat(line - reached) + match[0];
    reached = line + match[0].split("\n").length - 1;
  }
  if (source === "") return outline;
  const imports = (await outlineAs(source, "javascript")).imports.filter(({ names }) => names.length > 0);
  const imported = new Set(imports.flatMap(({ names }) => names.map(({ name, alias }) => alias ?? name)));
  const mentions = matchesOf(USE).flatMap(({ match: [, mark, chain = ""], line }): Mention[] => {
    const names = chain.split(".");
    return imported.has(names[0] ?? "") ? [{ names, line, role: mark === "<" ? "call" : "use" }] : [];
  });
  // The Markdown reader has already recorded the same statements as links.
  const sources = new Set(imports.map((each) => each.source));
  const all = outline.imports
    .filter((each) => !sources.has(each.source))
    .concat(imports)
    .sort((a, b) => a.line - b.line);
  return { ...outline, imports: all, uses: usesOf(mentions, outline.uses) };
}
