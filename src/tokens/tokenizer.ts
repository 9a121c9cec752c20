import { getOrCreate } from "../core/collections.js";
import { loadEncoding } from "./encoding.js";
import { countingByLines } from "./line-counts.js";
import type { TokenizerName } from "./names.js";

export type { TokenizerName };

export interface Tokenizer {
  name: TokenizerName;
  count(text: string): number;
}

const loaded = new Map<TokenizerName, Tokenizer>();

/** Loads a tokenizer. Text that spells a special token is counted as ordinary text. */
export async function loadTokenizer(name: TokenizerName): Promise<Tokenizer> {
  if (name === "estimate") return { name, count: (text) => Math.ceil(text.length / 4) };
  if (name === "o200k_base" || name === "cl100k_base")
    return getOrCreate(loaded, name, () => ({ name, count: countingByLines(loadEncoding(name)) }));
  const { fittedCount } = await import("./fitted/count.js");
  return getOrCreate(loaded, name, () => ({ name, count: fittedCount(name) }));
}
