import { sum } from "../../core/collections.js";
import type { CodeSymbol } from "../../core/outline.js";
import { mergedCoverLine } from "../../core/ranges.js";
import type { Block } from "../formats/format.js";
import type { Entry } from "./plan.js";

/** Returns the chosen signatures that no source shows, with their enclosing symbols, in source order. */
export function shownSignatures({ packFile, ranges, signatures }: Entry): CodeSymbol[] {
  const needed = [...signatures].filter(({ line }) => !mergedCoverLine(ranges, line));
  const shown = new Set(needed.flatMap((symbol) => packFile.skeleton.lineage(symbol)));
  return packFile.outline.symbols.filter((symbol) => shown.has(symbol));
}

/** The number of the file's symbols that neither its source nor its signatures show. */
export function hiddenSymbolCount({ packFile, ranges, signatures }: Entry): number {
  return sum(packFile.outline.symbols, (symbol) =>
    Number(!signatures.has(symbol) && !mergedCoverLine(ranges, symbol.line)),
  );
}

export function signatureBlock(entry: Entry): Block | undefined {
  const { packFile } = entry;
  const shown = shownSignatures(entry);
  if (shown.length === 0) return undefined;
  const body = packFile.skeleton.write(shown, hiddenSymbolCount(entry), ({ line }) =>
    mergedCoverLine(entry.ranges, line),
  );
  return { path: packFile.file.path, language: packFile.file.language, body };
}
