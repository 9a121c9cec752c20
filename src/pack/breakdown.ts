import { sum } from "../core/collections.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import type { Block, Format, Prompt } from "./formats/format.js";

/** One block of a prompt. */
export interface Piece {
  path: string;
  kind: "source" | "signatures";
  /** A range such as `10-80`. It is absent for a whole file and for signatures. */
  lines?: string;
  tokens: number;
  /** The offset of the block's heading line in the text, in UTF-16 code units. */
  offset: number;
}

/** Where a prompt's tokens go. */
export interface Breakdown {
  /** `other` covers the markup, a phase's facts, the table of packages and the list of omissions. */
  tokens: Record<"source" | "signatures" | "fileMap" | "task" | "other", number>;
  /** The blocks, in the order of the text. */
  pieces: Piece[];
}

export function breakDown(
  { prompt, text, tokens }: { prompt: Prompt; text: string; tokens: number },
  format: Format,
  tokenizer: Tokenizer,
): Breakdown {
  // Each search starts after the earlier bodies, so that no file's text is mistaken for a heading.
  let from = sum(prompt.sections, ({ body }) => body.length) + (prompt.fileMap?.length ?? 0);
  const piecesOf = (blocks: readonly Block[], kind: Piece["kind"]): Piece[] =>
    blocks.map((block) => {
      const { path, lines, body } = block;
      const label = format.label(block);
      const at = text.indexOf(label, from);
      from = at + label.length + body.length;
      const offset = text.lastIndexOf("\n", at) + 1;
      return { path, kind, ...(lines && { lines }), tokens: tokenizer.count(body), offset };
    });
  const pieces = [
    ...piecesOf([...prompt.about, ...prompt.conventions], "source"),
    ...piecesOf(prompt.codeMap, "signatures"),
    ...piecesOf(prompt.files, "source"),
  ];
  const totalOf = (wanted: Piece["kind"]): number =>
    sum(pieces, (each) => (each.kind === wanted ? each.tokens : 0));
  const known = {
    source: totalOf("source"),
    signatures: totalOf("signatures"),
    fileMap: tokenizer.count(prompt.fileMap ?? ""),
    task: tokenizer.count(prompt.task),
  };
  return { tokens: { ...known, other: Math.max(0, tokens - sum(Object.values(known), Number)) }, pieces };
}
