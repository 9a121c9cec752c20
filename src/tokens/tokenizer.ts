import { readFileSync } from "node:fs";
import { getOrCreate } from "../core/collections.js";
import { countTokens } from "./byte-pairs.js";
import { countingByLines } from "./line-counts.js";
import { splitPatternsOf } from "./split-patterns.js";
import { Vocabulary, vocabularyFile } from "./vocabulary.js";

export const TOKENIZER_NAMES = ["o200k_base", "cl100k_base", "estimate"] as const;

export type TokenizerName = (typeof TOKENIZER_NAMES)[number];

export interface Tokenizer {
  name: TokenizerName;
  count(text: string): number;
}

const loaded = new Map<TokenizerName, Tokenizer>();

/** Source code that spells a control token is ordinary text. */
export async function loadTokenizer(name: TokenizerName): Promise<Tokenizer> {
  if (name === "estimate") return { name, count: (text) => Math.ceil(text.length / 4) };
  return getOrCreate(loaded, name, () => {
    const patternFor = splitPatternsOf(name);
    const vocabulary = new Vocabulary(readFileSync(vocabularyFile(name)));
    return { name, count: countingByLines((text) => countTokens(text, patternFor(text), vocabulary)) };
  });
}
