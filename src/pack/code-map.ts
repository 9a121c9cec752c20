import { groupBy, required } from "../core/collections.js";
import type { CorpusFile, Skip } from "../core/files.js";
import type { CodeSymbol, Export, Import, Outline } from "../core/outline.js";
import type { Confidence } from "../graph/graph.js";
import type { Scorer, SymbolScore } from "../rank/scorer.js";
import { countLanguages } from "./file-map.js";
import {
  type ClassSummary,
  type InterfaceSummary,
  type SymbolSummary,
  TypeSummaries,
  type TypeSummary,
} from "./summaries.js";

export interface ImportSummary extends Import {
  file: string;
  /** The files that the import resolves to. An import from outside the workspace has none. */
  paths: string[];
  /** The confidence is absent if there are no `paths`. */
  confidence?: Confidence;
  /** Set when the import points into the workspace but no such file exists. */
  unresolved?: true;
}

export interface ExportSummary extends Export {
  file: string;
}

export interface CodeMap {
  functions: SymbolSummary[];
  classes: ClassSummary[];
  interfaces: InterfaceSummary[];
  /** Type aliases and enums. */
  types: TypeSummary[];
  imports: ImportSummary[];
  exports: ExportSummary[];
  /** All symbols by path, including members. */
  byFile: Record<string, SymbolSummary[]>;
  byKind: Record<string, SymbolSummary[]>;
  totalSymbols: number;
  /** The number of files in each language. */
  languages: Record<string, number>;
  /** The files whose symbols may be incomplete, for example because of syntax errors. */
  partial: Skip[];
}

export interface MappedFile {
  file: CorpusFile;
  outline: Outline;
  /** The outline's symbols that the map covers. */
  symbols: readonly CodeSymbol[];
}

/** The symbols that a code map lists. A block declares no name of its own. */
export function listedSymbols(symbols: readonly CodeSymbol[]): CodeSymbol[] {
  return symbols.filter(({ kind }) => kind !== "block");
}

/** Whether a file's summaries need a scorer. */
export function hasSummaries({ outline, symbols }: MappedFile): boolean {
  return symbols.length + outline.imports.length > 0;
}

/**
 * Builds the structured code map. It shares nothing with the cached outlines, so the caller may modify it.
 */
export function describeCodeMap(files: readonly MappedFile[], scorer: Scorer | undefined): CodeMap {
  const byFile: [string, SymbolSummary[]][] = [];
  const map: Pick<CodeMap, "classes" | "interfaces" | "types" | "imports" | "exports"> = {
    classes: [],
    interfaces: [],
    types: [],
    imports: [],
    exports: [],
  };
  for (const mapped of files) {
    const { file, outline, symbols } = mapped;
    const summaries = hasSummaries(mapped) ? describeSymbols(mapped, required(scorer, "a scorer")) : [];
    byFile.push([file.path, summaries]);
    const types = new TypeSummaries(outline.symbols, symbols);
    for (const summary of summaries) {
      if (summary.kind === "class") map.classes.push(types.ofClass(summary));
      else if (summary.kind === "interface") map.interfaces.push(types.ofInterface(summary));
      else if (summary.kind === "type" || summary.kind === "enum") map.types.push(types.ofAlias(summary));
    }
    for (const each of outline.exports) map.exports.push(describeExport(each, file.path));
    const resolved = outline.imports.length > 0 ? scorer?.graph.importsOf(file.path) : [];
    for (const [index, each] of outline.imports.entries()) {
      const { paths = [], confidence, isBroken } = resolved?.[index] ?? {};
      const summary: ImportSummary = {
        source: each.source,
        names: each.names.map((name) => ({ ...name })),
        line: each.line,
        file: file.path,
        paths: [...paths],
      };
      if (paths.length > 0) summary.confidence = confidence;
      if (isBroken) summary.unresolved = true;
      map.imports.push(summary);
    }
  }
  const all = byFile.flatMap(([, symbols]) => symbols);
  const byKind = groupBy(all, ({ kind }) => kind);
  return {
    functions: byKind.get("function") ?? [],
    ...map,
    byFile: Object.fromEntries(byFile),
    byKind: Object.fromEntries(byKind),
    totalSymbols: all.length,
    languages: countLanguages(files.map(({ file }) => file)),
    partial: files.flatMap(({ file, outline }) =>
      outline.problem ? { path: file.path, reason: outline.problem } : [],
    ),
  };
}

// The summaries are built field by field, since spreading thousands of objects would be most of a pack's time.

function describeExport({ name, local, source, line }: Export, file: string): ExportSummary {
  const summary: ExportSummary = { name, line, file };
  if (local !== undefined) summary.local = local;
  if (source !== undefined) summary.source = source;
  return summary;
}

function describeSymbols({ file, outline, symbols }: MappedFile, scorer: Scorer): SymbolSummary[] {
  const shown = listedSymbols(symbols);
  const scores = scorer.scoresOf(file.path, outline, shown);
  return shown.map((symbol, index) => describeSymbol(symbol, file.path, scores[index] as SymbolScore));
}

function describeSymbol(symbol: CodeSymbol, file: string, score: SymbolScore): SymbolSummary {
  const summary: SymbolSummary = {
    name: symbol.name,
    kind: symbol.kind,
    signature: symbol.signature,
    line: symbol.line,
    column: symbol.column,
    endLine: symbol.endLine,
    endColumn: symbol.endColumn,
    exported: symbol.exported,
    complexity: symbol.complexity,
    file,
    async: symbol.async ?? false,
    generator: symbol.generator ?? false,
    references: score.references,
    importanceScore: score.importanceScore,
  };
  if (symbol.parent !== undefined) summary.parent = symbol.parent;
  if (symbol.type !== undefined) summary.type = symbol.type;
  if (symbol.doc !== undefined) summary.doc = symbol.doc;
  if (symbol.extends) summary.extends = [...symbol.extends];
  if (symbol.implements) summary.implements = [...symbol.implements];
  return summary;
}
