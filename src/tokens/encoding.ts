import { readFileSync } from "node:fs";
import { getOrCreate } from "../core/collections.js";
import { countTokens, type PieceListener } from "./byte-pairs.js";
import type { VocabularyName } from "./names.js";
import { splitPatternsOf } from "./split-patterns.js";
import { Vocabulary, vocabularyFile } from "./vocabulary.js";

/** Counts a text's tokens without caching. */
export type Encoding = (text: string, onPiece?: PieceListener) => number;

const loaded = new Map<VocabularyName, Encoding>();

export function loadEncoding(name: VocabularyName): Encoding {
  return getOrCreate(loaded, name, (): Encoding => {
    const patternFor = splitPatternsOf(name);
    const vocabulary = new Vocabulary(readFileSync(vocabularyFile(name)));
    return (text, onPiece) => countTokens(text, patternFor(text), vocabulary, onPiece);
  });
}
