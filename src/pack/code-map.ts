import { groupBy } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import {
  type CodeSymbol,
  type Export,
  type Import,
  type Outline,
  qualifiedName,
  type SymbolKind,
} from "../core/outline.js";
import { countLanguages } from "./file-map.js";

export interface SymbolSummary extends Omit<CodeSymbol, "container" | "docLine"> {
  file: string;
}

export interface TypeWithMembers extends SymbolSummary {
  /** The signatures of the members that the map shows. */
  methods: string[];
  properties: string[];
}

export interface CodeMap {
  functions: SymbolSummary[];
  classes: TypeWithMembers[];
  interfaces: TypeWithMembers[];
  /** Aliases and enums. */
  types: SymbolSummary[];
  imports: (Import & { file: string })[];
  exports: (Export & { file: string })[];
  /** Members are entries too. */
  byFile: Record<string, SymbolSummary[]>;
  byKind: Record<string, SymbolSummary[]>;
  totalSymbols: number;
  /** Files, by language. */
  languages: Record<string, number>;
}

export interface MappedFile {
  file: CorpusFile;
  outline: Outline;
  /** Those of the outline's symbols that the map covers. */
  symbols: readonly CodeSymbol[];
}

/** The result shares nothing with the outlines, which are cached, so a caller may change it. */
export function describeCodeMap(files: readonly MappedFile[]): CodeMap {
  const byFile = files.map(({ file, symbols }): [string, SymbolSummary[]] => [
    file.path,
    symbols
      .filter(({ kind }) => kind !== "block")
      .map(({ container: _container, docLine: _docLine, ...symbol }) => ({ ...symbol, file: file.path })),
  ]);
  const all = byFile.flatMap(([, symbols]) => symbols);
  const byKind = groupBy(all, ({ kind }) => kind);
  const members = groupBy(all, ({ file, parent, kind }) => `${file}\0${parent}\0${kind}`);
  const withMembers = (kind: SymbolKind): TypeWithMembers[] =>
    (byKind.get(kind) ?? []).map((type) => {
      const signatures = (memberKind: SymbolKind): string[] =>
        (members.get(`${type.file}\0${qualifiedName(type)}\0${memberKind}`) ?? []).map(
          (each) => each.signature,
        );
      return { ...type, methods: signatures("method"), properties: signatures("property") };
    });
  return {
    functions: byKind.get("function") ?? [],
    classes: withMembers("class"),
    interfaces: withMembers("interface"),
    types: all.filter(({ kind }) => kind === "type" || kind === "enum"),
    imports: files.flatMap(({ file, outline }) =>
      outline.imports.map((each) => ({
        ...each,
        names: each.names.map((name) => ({ ...name })),
        file: file.path,
      })),
    ),
    exports: files.flatMap(({ file, outline }) =>
      outline.exports.map((each) => ({ ...each, file: file.path })),
    ),
    byFile: Object.fromEntries(byFile),
    byKind: Object.fromEntries(byKind),
    totalSymbols: all.length,
    languages: countLanguages(files.map(({ file }) => file)),
  };
}
