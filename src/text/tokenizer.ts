import { getOrCreate } from "../core/collections.js";
import { countingByLines } from "./line-counts.js";

export const TOKENIZER_NAMES = ["o200k_base", "cl100k_base", "estimate"] as const;

export type TokenizerName = (typeof TOKENIZER_NAMES)[number];

export interface Tokenizer {
  name: TokenizerName;
  count(text: string): number;
}

// Source code that spells a control token is ordinary text.
const AS_TEXT = { disallowedSpecial: new Set<string>() };

const loaded = new Map<TokenizerName, Tokenizer>();

/** A vocabulary takes a few hundred milliseconds to load, so only the one asked for is imported. */
export async function loadTokenizer(name: TokenizerName): Promise<Tokenizer> {
  if (name === "estimate") return { name, count: (text) => Math.ceil(text.length / 4) };
  const { countTokens } = await (name === "o200k_base"
    ? import("gpt-tokenizer/encoding/o200k_base")
    : import("gpt-tokenizer/encoding/cl100k_base"));
  return getOrCreate(loaded, name, () => ({
    name,
    count: countingByLines((text) => countTokens(text, AS_TEXT)),
  }));
}
