import { groupBy, required } from "../core/collections.js";
import type { CorpusFile, Skip } from "../core/files.js";
import type { CodeSymbol, Export, Import, Outline } from "../core/outline.js";
import type { Confidence } from "../graph/graph.js";
import type { Scorer } from "../rank/scorer.js";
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
  /** The files that it leads to. There are none for what lies outside the workspace. */
  paths: string[];
  /** Absent where there are no `paths`. */
  confidence?: Confidence;
  /** Set when it points into the workspace, and no file is there. */
  unresolved?: true;
}

export interface ExportSummary extends Export {
  file: string;
}

export interface CodeMap {
  functions: SymbolSummary[];
  classes: ClassSummary[];
  interfaces: InterfaceSummary[];
  /** Aliases and enums. */
  types: TypeSummary[];
  imports: ImportSummary[];
  exports: ExportSummary[];
  /** Members are entries too. */
  byFile: Record<string, SymbolSummary[]>;
  byKind: Record<string, SymbolSummary[]>;
  totalSymbols: number;
  /** Files, by language. */
  languages: Record<string, number>;
  /** Files that may lack symbols, as those with syntax errors do. */
  partial: Skip[];
}

export interface MappedFile {
  file: CorpusFile;
  outline: Outline;
  /** Those of the outline's symbols that the map covers. */
  symbols: readonly CodeSymbol[];
}

/** Whether a file's summaries need a scorer. */
export function hasSummaries({ outline, symbols }: MappedFile): boolean {
  return symbols.length + outline.imports.length > 0;
}

/** The result shares nothing with the outlines, which are cached, so a caller may change it. */
export function describeCodeMap(files: readonly MappedFile[], scorer: Scorer | undefined): CodeMap {
  const byFile: [string, SymbolSummary[]][] = [];
  const map: Pick<CodeMap, "classes" | "interfaces" | "types" | "imports"> = {
    classes: [],
    interfaces: [],
    types: [],
    imports: [],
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
    const resolved = outline.imports.length > 0 ? scorer?.graph.importsOf(file.path) : [];
    for (const [index, each] of outline.imports.entries()) {
      const { paths = [], confidence, isBroken } = resolved?.[index] ?? {};
      const names = each.names.map((name) => ({ ...name }));
      map.imports.push({
        ...each,
        names,
        file: file.path,
        paths: [...paths],
        ...(paths.length > 0 && { confidence }),
        ...(isBroken && { unresolved: true }),
      });
    }
  }
  const all = byFile.flatMap(([, symbols]) => symbols);
  const byKind = groupBy(all, ({ kind }) => kind);
  return {
    functions: byKind.get("function") ?? [],
    ...map,
    exports: files.flatMap(({ file, outline }) =>
      outline.exports.map((each) => ({ ...each, file: file.path })),
    ),
    byFile: Object.fromEntries(byFile),
    byKind: Object.fromEntries(byKind),
    totalSymbols: all.length,
    languages: countLanguages(files.map(({ file }) => file)),
    partial: files.flatMap(({ file, outline }) =>
      outline.problem ? { path: file.path, reason: outline.problem } : [],
    ),
  };
}

function describeSymbols({ file, outline, symbols }: MappedFile, scorer: Scorer): SymbolSummary[] {
  const shown = new Set(symbols);
  const scores = scorer.scoresOf(file.path, outline);
  return outline.symbols.flatMap((symbol, index) => {
    if (!shown.has(symbol) || symbol.kind === "block") return [];
    const { container: _container, docLine: _docLine, async = false, generator = false, ...fields } = symbol;
    const { references, importanceScore } = required(scores[index], "a score");
    return {
      ...fields,
      ...(fields.extends && { extends: [...fields.extends] }),
      ...(fields.implements && { implements: [...fields.implements] }),
      file: file.path,
      async,
      generator,
      references,
      importanceScore,
    };
  });
}
