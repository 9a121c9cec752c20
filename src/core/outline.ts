import type { Uses } from "./uses.js";

/** Lines count from 1, and the end is inclusive. */
export interface LineRange {
  startLine: number;
  endLine: number;
}

export const SYMBOL_KINDS = [
  "function",
  "method",
  "class",
  "interface",
  "enum",
  "type",
  "variable",
  "property",
  "module",
  "macro",
  // A block groups members without declaring a name of its own, as Rust's `impl` does.
  "block",
  // A section of a document.
  "heading",
] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export interface CodeSymbol {
  name: string;
  kind: SymbolKind;
  /** The owning type's name. A Go method has a parent without being nested in it. */
  parent?: string;
  /** The index in `Outline.symbols` of the symbol that encloses this symbol. */
  container?: number;
  signature: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  exported: boolean;
  /** One plus the number of branches inside the symbol. */
  complexity: number;
  async?: true;
  generator?: true;
  /** The declared type of a variable or property, or what a function is declared to return. */
  type?: string;
  /** Supertypes, as they are written. */
  extends?: string[];
  implements?: string[];
  doc?: string;
  /** The first line of the comment above the symbol. */
  docLine?: number;
}

export interface ImportedName {
  /** The name that the other module exports: `default`, `*` for the whole module, or an identifier. */
  name: string;
  alias?: string;
}

export interface Import {
  source: string;
  names: ImportedName[];
  line: number;
  /** Set when the import applies to every file of a project, as C#'s `global using` does. */
  isGlobal?: true;
}

export interface Export {
  name: string;
  /** The name in this file or in `source`, if that differs from the exported name. */
  local?: string;
  /** The module from which the name is re-exported. */
  source?: string;
  line: number;
}

export const CHUNK_TYPES = [
  "function",
  "class",
  "interface",
  "schema",
  "component",
  "config",
  "route",
  "test",
  "doc",
  // Imports, constants, loose statements and data.
  "other",
] as const;

export type ChunkType = (typeof CHUNK_TYPES)[number];

export interface Chunk extends LineRange {
  /** The type that is evident from the text, if any. `chunkTypeOf` also takes the path into account. */
  type?: ChunkType;
}

/** What one file's text declares. It depends on the text and the grammar alone, never on the path. */
export interface Outline {
  /** The symbols are in source order, with containers before their members. */
  symbols: CodeSymbol[];
  imports: Import[];
  exports: Export[];
  /** The package that the file declares itself to be in. */
  namespace?: string;
  /** The full name and lines of each namespace, in a file that declares several. */
  namespaces?: (LineRange & { name: string })[];
  uses?: Uses;
  /** The units of search. Together they cover every line once. */
  chunks: Chunk[];
  /** Why symbols may be missing. */
  problem?: string;
}

/** The lines that a symbol takes up, with the comment above it. */
export function rangeOf(symbol: CodeSymbol): LineRange {
  return { startLine: symbol.docLine ?? symbol.line, endLine: symbol.endLine };
}

export function isCallable(kind: SymbolKind): boolean {
  return kind === "function" || kind === "method";
}

/** Whether functions and variables inside a symbol of this kind are its methods and properties. */
export function isTypeWithMembers(kind: SymbolKind): boolean {
  return kind === "class" || kind === "interface" || kind === "enum";
}

export function qualifiedName(symbol: Pick<CodeSymbol, "name" | "parent">): string {
  return symbol.parent === undefined ? symbol.name : `${symbol.parent}.${symbol.name}`;
}
