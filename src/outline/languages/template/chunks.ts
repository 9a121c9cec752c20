import type { Chunk, CodeSymbol } from "../../../core/outline.js";
import { Lines } from "../../../text/lines.js";
import { indentOf } from "../../breaks.js";
import { chunkCode } from "../../code-chunks.js";
import { matchEnd } from "../../spans.js";

/** Matches the start of a line that begins with a template tag. A group is set if the tag ends a block. */
const TAG_START =
  /^([ \t]*)(?:(?:\{[{%]|<%)-? *(?=(end|else|elif|elsif|when|empty|\/))|@(?=(end|else))|\{[{%]|@)/gm;

/** Splits a template at its sections, and then by its indentation. */
export function chunkTemplate(
  lines: Lines,
  symbols: readonly CodeSymbol[],
  section: RegExp | undefined,
): Chunk[] {
  const sections: number[] = [];
  for (let line = 1; section && line <= lines.count; line++)
    if (matchEnd(section, lines.text, lines.offsetOf(line) + indentOf(lines, line)) >= 0) sections.push(line);
  // The chunker expects code, where a leading `{` continues a statement and a leading
  // `@` attaches to the next line.
  const text = lines.text.replace(TAG_START, (whole, indent: string, closer?: string, directive?: string) =>
    indent.padEnd(whole.length, (closer ?? directive) ? ")" : "x"),
  );
  return chunkCode(new Lines(text), symbols, { sections });
}
