import type { Node, QueryMatch } from "web-tree-sitter";
import type { CodeSymbol, Export, Import, Outline } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import type { Captures } from "./captures.js";
import type { Notation } from "./notation.js";
import type { Syntax } from "./uses/syntax.js";
import type { Word } from "./uses/words.js";

/** What a language's rule for `exported` can use besides the symbol itself. */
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
  /** Returns the type that the text of an `@owner` capture names, if any. */
  ownerName?(text: string): string | undefined;
  /** Hides text that the parser would misread. The result must have the same length and line breaks. */
  mask?(text: string): string;
  /** Rewrites the query's matches, for captures that no pattern can produce cheaply. */
  refine?(matches: readonly QueryMatch[], text: string): QueryMatch[];
  /** Adds words and bindings that no pattern can produce. The words must stay in source order. */
  refineWords?(words: Word[], captures: Captures, text: string): void;
  /** Reads the `@namespace` captures of a file that has several. */
  readNamespaces?(names: readonly Node[]): NonNullable<Outline["namespaces"]>;
  /** Adds the mentions from the templates that are embedded in the code. */
  addTemplates?(outline: Outline, captures: Captures, lines: Lines): void;
  /** Overrides how names are spelt and chained. */
  syntax?: Partial<Syntax>;
}

/** The text that is shown in place of a file's own. If there is a `problem`, the file is not outlined. */
export interface Rendering {
  text: string;
  problem?: string;
}

/** Outlines a text with the grammar of that name. */
export type OutlineAs = (text: string, grammar: string) => Promise<Outline>;

interface Dialect {
  /** A unique name, which is part of the key of stored outlines. */
  name: string;
  /** The name that users know. Dialects share it. */
  language: string;
  /**
   * The extensions, in lower case. An entry without a leading dot is a whole file name, such as `gemfile`.
   */
  extensions: readonly string[];
  notation: Notation;
  /** Converts a format that is not meant to be read as stored. All later stages see only the result. */
  render?(text: string): Rendering;
}

/** One parser and how to read its trees. Descriptors may import only types from web-tree-sitter. */
export interface Grammar extends Dialect {
  /**
   * The `.wasm` file, relative to the project's root. The default is the parser of
   * this name that VS Code builds.
   */
  parser?: string;
  /** The parser's licence file, from the project's root, unless that is MIT. */
  licence?: string;
  /** The parser's copyright line. */
  copyright: string;
  /** Files under `languages/`, which the build joins into one query. */
  queries: readonly string[];
  rules: LanguageRules;
  /**
   * The grammar of another dialect with the same extensions. It is used for a text that
   * matches `signs` and fails to parse.
   */
  fallback?: { grammar: string; signs: RegExp };
}

/** A language that our own code reads, or that embeds text in another language. */
export interface Reader extends Dialect {
  /** Set for settings and style sheets, which have only chunks and are not linked. */
  isData?: boolean;
  read(text: string, outlineAs: OutlineAs): Promise<Outline>;
}

export type Descriptor = Grammar | Reader;

export function isData(descriptor: Descriptor): boolean {
  return "isData" in descriptor;
}

export function isGrammar(descriptor: Descriptor): descriptor is Grammar {
  return "queries" in descriptor;
}
