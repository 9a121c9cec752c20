import { groupBy } from "../../core/collections.js";
import { type CodeSymbol, qualifiedName, type SymbolKind } from "../../core/outline.js";
import { stemOf } from "../../core/paths.js";
import type { Scorer, SymbolScore } from "../../rank/scorer.js";
import type { PackFile } from "../plan/pack-file.js";

export interface ValuedSymbol {
  symbol: CodeSymbol;
  value: number;
  /** Whether the symbol is part of the file's public interface. */
  isPublic: boolean;
}

const KIND_WEIGHTS: Partial<Record<SymbolKind, number>> = {
  function: 1.15,
  interface: 0.85,
  enum: 0.75,
  macro: 0.8,
  type: 0.65,
  variable: 0.65,
  property: 0.55,
  module: 0.4,
  block: 0.2,
};
const CONSTRUCTOR = /^(constructor|__init__|new|New)$/;
const DISCOURAGED =
  /@deprecated\b|@internal\b|^deprecated\b|\bdeprecated:|#\[(deprecated|doc\(hidden)|\.\. deprecated::/i;
/** Every type has these methods, so they say nothing about a particular type. */
const ROUTINE = /^(toString|hashCode|equals|clone|fmt|String|__(repr|str|eq|hash)__)$/;
/** All code mentions its errors, which makes them look more central than they are. */
const FAILURE = /(Error|Exception)(Kind)?$|^Err[A-Z]/;
/** A signature of this length is worth half as much as a short signature, as it takes the room of several. */
const HALVING_LENGTH = 600;

/**
 * Values a file's signatures by how much they tell a newcomer, highest first. Many symbols have the same
 * importance score, so the value also reflects each symbol's kind and usage.
 */
export function valueSymbols({ file, outline }: PackFile, scorer: Scorer): ValuedSymbol[] {
  const scores = scorer.scoresOf(file.path, outline);
  const methods = groupBy(
    outline.symbols.filter(({ kind, exported }) => kind === "method" && exported),
    ({ parent }) => parent,
  );
  const isEntry = scorer.isDeclaredEntry(file.path);
  const subject = subjectOf(file.path);
  const byName = new Map<string, ValuedSymbol>();
  const valued: ValuedSymbol[] = [];
  for (const [index, symbol] of outline.symbols.entries()) {
    const { kind, name, parent, exported } = symbol;
    const container = valued[symbol.container ?? -1];
    // Go and Rust define methods outside their type.
    const owner = byName.get(parent ?? "");
    const isRepeat = byName.has(qualifiedName(symbol));
    const isOfTrait = container?.symbol.kind === "block" && container.symbol.implements !== undefined;
    const breadth = 1 + Math.log1p(methods.get(qualifiedName(symbol))?.length ?? 0) / 5;
    const isNamesake = parent === undefined && name.toLowerCase().replaceAll("_", "") === subject;
    const own =
      ownValue(symbol, scores[index]) * breadth * (isNamesake ? 1.4 : 1) * (isRepeat || isOfTrait ? 0.4 : 1);
    const isStart = isEntry && name === "main";
    const each = {
      symbol,
      // A member says little without its owner, so its value is kept below the owner's.
      value: owner
        ? Math.min(Math.sqrt(own * owner.value), own * 1.1, owner.value * 0.99)
        : own * (isStart ? 2 : 1),
      isPublic:
        (isStart || exported || kind === "block") &&
        container?.isPublic !== false &&
        owner?.isPublic !== false,
    };
    valued.push(each);
    if (!isRepeat && kind !== "block") byName.set(qualifiedName(symbol), each);
  }
  // A block is shown only together with its members.
  return valued
    .map((each) => (each.symbol.kind === "block" ? { ...each, isPublic: false } : each))
    .sort((a, b) => b.value - a.value);
}

/** Returns the name that a file represents, which is `walk` for both `walk.rs` and `walk/src/lib.rs`. */
function subjectOf(path: string): string {
  const named = path.replace(/(\/src)?\/(index|lib|mod|__init__)\.\w+$/, "");
  return stemOf(named).toLowerCase().replace(/[-_]/g, "");
}

function ownValue({ kind, name, signature, doc = "" }: CodeSymbol, score: SymbolScore | undefined): number {
  const { importanceScore = 0, references = 0, exposure } = score ?? {};
  const isMinor = ROUTINE.test(name) || DISCOURAGED.test(doc) || DISCOURAGED.test(signature);
  const factors = [
    importanceScore + 10,
    CONSTRUCTOR.test(name) ? 1.3 : (KIND_WEIGHTS[kind] ?? 1),
    1 + Math.log1p(references) / 3,
    exposure === "main" ? 1.2 : 1,
    // Rust's `pub(crate)` is exported from its file, and no further.
    signature.includes("pub(") ? 0.65 : 1,
    isMinor ? 0.35 : FAILURE.test(name) ? 0.65 : 1,
    1 / (1 + signature.length / HALVING_LENGTH),
  ];
  return factors.reduce((product, factor) => product * factor);
}
