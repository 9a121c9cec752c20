import type { Rendering } from "../outline/grammar.js";
import { descriptorNamed } from "../outline/registry.js";
import { decodeAs } from "../text/decode.js";

/** Returns the text that represents a file in packs, counts, search terms and outlines. Line numbers refer to it. */
export function sourceText(bytes: Buffer, encoding: string, grammar: string | undefined): Rendering {
  const text = decodeAs(bytes, encoding);
  return descriptorNamed(grammar)?.render?.(text) ?? { text };
}
