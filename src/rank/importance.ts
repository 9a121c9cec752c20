import { type FileRole, roleOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import type { CodeSymbol, SymbolKind } from "../core/outline.js";
import { depthOf, stemOf } from "../core/paths.js";

const ROLE_WEIGHTS: Record<FileRole, number> = {
  source: 1,
  doc: 0.3,
  example: 0.25,
  test: 0.15,
  data: 0.05,
  vendored: 0.05,
};

const KIND_WEIGHTS: Partial<Record<SymbolKind, number>> = {
  method: 0.7,
  variable: 0.5,
  property: 0.3,
  block: 0.3,
  heading: 0.3,
};

/** A file's importance to its repository when there is no task, between 0 and about 2. */
export function fileImportance({ path, size }: CorpusFile): number {
  const isEntry = /^(index|main|lib|mod|app|cli|__init__|__main__)$/.test(stemOf(path));
  const isHidden = /(^|\/)(\.|internal\/)/.test(path);
  const substance = Math.min(1, Math.log1p(size / 200) / 4);
  const weight = ROLE_WEIGHTS[roleOf(path)] * (isEntry ? 1.5 : 1) * (isHidden ? 0.5 : 1);
  return (weight * substance) / Math.sqrt(depthOf(path));
}

/** A symbol's importance within its file. */
export function symbolImportance({ kind, exported, doc, complexity }: CodeSymbol): number {
  return (KIND_WEIGHTS[kind] ?? 1) * (exported ? 1 : 0.45) * (doc ? 1.15 : 1) * (complexity > 10 ? 1.15 : 1);
}
