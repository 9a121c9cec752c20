import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CL100K_TOKEN_SPLIT_REGEX, O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import { packageFile } from "../src/core/package-files.js";
import { VOCABULARY_NAMES } from "../src/tokens/names.js";
import { packVocabulary, patternFile, vocabularyFile } from "../src/tokens/vocabulary.js";

const PACKAGE = "node_modules/gpt-tokenizer";
/** These patterns use the same version of Unicode as OpenAI's tokenizers, whichever version Node has. */
const PATTERNS = { o200k_base: O200K_TOKEN_SPLIT_REGEX, cl100k_base: CL100K_TOKEN_SPLIT_REGEX };

/** Fills `dist/vocabularies/`. Each line of a source file has a token in base64 and its rank, in order of rank. */
export function buildVocabularies(): void {
  const folder = dirname(vocabularyFile(""));
  mkdirSync(folder, { recursive: true });
  for (const name of VOCABULARY_NAMES) {
    const { source, flags } = PATTERNS[name];
    writeFileSync(patternFile(name), JSON.stringify({ source, flags }));
    const lines = readFileSync(packageFile(`${PACKAGE}/data/${name}.tiktoken`), "latin1")
      .trim()
      .split("\n");
    const tokens = lines.map((line) => Buffer.from(line.slice(0, line.indexOf(" ")), "base64"));
    writeFileSync(vocabularyFile(name), packVocabulary(tokens));
  }
  copyFileSync(packageFile(`${PACKAGE}/LICENSE`), join(folder, "LICENSE"));
}
