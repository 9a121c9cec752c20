import type { Rendering } from "../outline/grammar.js";
import { descriptorNamed } from "../outline/registry.js";
import { decodeAs } from "../text/decode.js";

/** The text that stands for a file in packs, counts, search terms and outlines. Its lines are this text's. */
export function sourceText(bytes: Buffer, encoding: string, grammar: string | undefined): Rendering {
  const text = decodeAs(bytes, encoding);
  return descriptorNamed(grammar)?.render?.(text) ?? { text };
}
