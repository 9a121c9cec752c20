import { readFile } from "node:fs/promises";
import type { Parser, Query } from "web-tree-sitter";
import { getOrCreate } from "../core/collections.js";
import { loadQuery } from "./compiled-query.js";
import { isGrammar, type LanguageRules } from "./grammar.js";
import { brokenInstall, grammarFile } from "./installed.js";
import { loadParser, type Runtime } from "./parser.js";
import { descriptorNamed } from "./registry.js";

export interface LoadedGrammar {
  language: string;
  runtime: Runtime;
  parser: Parser;
  query: Query;
  rules: LanguageRules;
  /** The words that appear literally in the grammar. */
  keywords: ReadonlySet<string>;
}

const loaded = new Map<string, Promise<LoadedGrammar>>();

/** Loads a grammar the first time this thread needs it. */
export function loadGrammar(name: string): Promise<LoadedGrammar> {
  return getOrCreate(loaded, name, () => load(name));
}

async function load(name: string): Promise<LoadedGrammar> {
  const { runtime, language, parser } = await loadParser(name);
  try {
    const grammar = descriptorNamed(name);
    if (!grammar || !isGrammar(grammar)) throw new Error("there is no such grammar.");
    const query = loadQuery(runtime, language, await readFile(grammarFile(`${name}.query`)));
    const keywords = new Set(language.types.filter((type, id) => type && !language.nodeTypeIsNamed(id)));
    return { language: grammar.language, runtime, parser, query, rules: grammar.rules, keywords };
  } catch (error) {
    throw brokenInstall(`the ${name} grammar`, error);
  }
}
