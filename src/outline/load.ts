import { readFile } from "node:fs/promises";
import { Language, Parser, Query } from "web-tree-sitter";
import { getOrCreate } from "../core/collections.js";
import type { LanguageRules } from "./grammar.js";
import { brokenInstall, grammarFile } from "./installed.js";
import { GRAMMARS } from "./registry.js";

export interface LoadedGrammar {
  parser: Parser;
  query: Query;
  rules: LanguageRules;
}

let runtime: Promise<void> | undefined;
const loaded = new Map<string, Promise<LoadedGrammar>>();

/** Loads a grammar the first time this thread needs it. */
export function loadGrammar(name: string): Promise<LoadedGrammar> {
  return getOrCreate(loaded, name, () => load(name));
}

async function load(name: string): Promise<LoadedGrammar> {
  try {
    const grammar = GRAMMARS.find((candidate) => candidate.name === name);
    if (!grammar) throw new Error("there is no such grammar.");
    runtime ??= Parser.init();
    const [wasm, source] = await Promise.all([
      readFile(grammarFile(`${name}.wasm`)),
      readFile(grammarFile(`${name}.scm`), "utf8"),
      runtime,
    ]);
    const language = await Language.load(wasm);
    const query = new Query(language, source);
    return { parser: new Parser().setLanguage(language), query, rules: grammar.rules };
  } catch (error) {
    throw brokenInstall(`the ${name} grammar`, error);
  }
}
