import { groupBy } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { type CodeSymbol, type LineRange, qualifiedName, rangeOf } from "../../core/outline.js";
import { redactSecrets } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Lines } from "../../text/lines.js";
import { listSome, nearest, plural } from "../../text/wording.js";

type SymbolsBy = Record<"name" | "qualifiedName" | "parent", Map<string | undefined, CodeSymbol[]>>;

/** A list of matches can name thousands of parts of one file. */
const lastLines = new WeakMap<CorpusFile, number>();
const symbolIndexes = new WeakMap<readonly CodeSymbol[], SymbolsBy>();

/** The ways to read `a.ts:10-80` or `a.ts#Symbol` as a path and a part. A path may hold `#` too. */
export function splitPart(target: string): { path: string; part: string }[] {
  return Array.from(target.matchAll(/#(?=.)|:(?=\d+(-\d*|:\d+)?$)/g), ({ index }) => ({
    path: target.slice(0, index),
    part: target.slice(index),
  }));
}

/** `part` starts with its `:` or `#`. `symbol` is set where it is a name. */
export async function resolvePart(
  corpus: Corpus,
  file: CorpusFile,
  part: string,
): Promise<{ parts: LineRange[]; symbol?: string }> {
  // Lines may also be written as in a link, `#L2-L4`, or as a compiler writes them, with a column.
  const lines = part.replace(/^#L(\d+)-L(\d+)$/, ":$1-$2").replace(/^(:\d+):\d+$/, "$1");
  if (lines.startsWith(":")) return { parts: [await findLines(corpus, file, lines)] };
  const [symbol, [outline]] = [part.slice(1), await corpus.outlines([file])];
  const symbols = outline?.symbols ?? [];
  // A link to one line looks like a name.
  if (/^L\d+$/.test(symbol) && !indexOf(symbols).name.has(symbol))
    return { parts: [await findLines(corpus, file, `:${symbol.slice(1)}`)] };
  return { parts: findSymbol(file, symbols, symbol), symbol };
}

async function findLines(corpus: Corpus, file: CorpusFile, part: string): Promise<LineRange> {
  const last = lastLines.get(file) ?? new Lines(await corpus.text(file)).all.endLine;
  lastLines.set(file, last);
  const [start = "", end = start] = part.slice(1).split("-");
  const [startLine, endLine] = [Number(start), end === "" ? last : Number(end)];
  if (startLine >= 1 && startLine <= Math.min(endLine, last))
    return { startLine, endLine: Math.min(endLine, last) };
  const message = `${file.path}${part} is not a range of that file, which has ${plural(last, "line")}.`;
  throw new RepobriefError(
    "invalid_request",
    message,
    `Give the first line, then the last: ${file.path}:1-${last}`,
  );
}

/** `Cart.add`, however its language writes it: `Cart::add`, `Cart:add`, `Cart#add` or `Shop\\Cart`. */
export function dottedName(name: string): string {
  return name.replace(/(?<=\w)(?:::?|[#\\])/g, ".");
}

/** Every overload; and with a type its methods, which in Go and Rust lie outside it. */
function findSymbol(file: CorpusFile, symbols: readonly CodeSymbol[], wanted: string): LineRange[] {
  const by = indexOf(symbols);
  const name = by.name.has(wanted) ? wanted : dottedName(wanted);
  const found = by.qualifiedName.get(name) ?? by.name.get(name);
  if (found) return [...found, ...(by.parent.get(name) ?? [])].map(rangeOf);

  const names = [...new Set(symbols.map(qualifiedName))];
  const guess = nearest(name, [...names, ...symbols.map((symbol) => symbol.name)]);
  const known =
    names.length > 0 ? `It has: ${listSome(names, 12)}.` : `Name lines instead: ${file.path}:1-40`;
  // A heading is a symbol too, and may hold a key.
  const hint = redactSecrets(guess ? `Did you mean ${file.path}#${guess}?` : known);
  throw new RepobriefError("symbol_not_found", `${file.path} has no symbol named ${wanted}.`, hint);
}

function indexOf(symbols: readonly CodeSymbol[]): SymbolsBy {
  const index = symbolIndexes.get(symbols) ?? {
    name: groupBy(symbols, ({ name }) => name),
    qualifiedName: groupBy(symbols, qualifiedName),
    parent: groupBy(symbols, ({ parent }) => parent),
  };
  symbolIndexes.set(symbols, index);
  return index;
}
