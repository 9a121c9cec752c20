import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Export, Import } from "../core/outline.js";

/** What a language's rule for `exported` can go by, besides the symbol itself. */
export interface Declared {
  /** The text of the last `@visibility` capture before the name. */
  visibility: string | undefined;
  container: CodeSymbol | undefined;
  /** Whether the symbol that `parent` names is exported. */
  isOwnerExported: boolean;
  /** Whether the file has an `@export` capture. */
  hasExportList: boolean;
}

/** The parts of a language that a query cannot express. */
export interface LanguageRules {
  /** Whether the declaration itself makes a name public. Names in export lists are added to these. */
  isExported(symbol: CodeSymbol, declared: Declared): boolean;
  /** Reads an `@import` capture. */
  readImports(node: Node): Import[];
  /** Reads an `@export` capture. */
  readExports?(node: Node): Export[];
  /** The type that the text of an `@owner` capture names, if it names one. */
  ownerName?(text: string): string | undefined;
}

/** One parser and how to read its trees. Descriptors may import only types from web-tree-sitter. */
export interface Grammar {
  /** As in `tree-sitter-<name>.wasm`. */
  name: string;
  /** What users call it. Dialects share one. */
  language: string;
  extensions: readonly string[];
  /** Files under `languages/`, which the build joins into one query. */
  queries: readonly string[];
  /** The copyright line of the parser's MIT licence. */
  copyright: string;
  rules: LanguageRules;
}
