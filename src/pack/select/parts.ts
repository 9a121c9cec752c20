import { groupBy } from "../../core/collections.js";
import { relativePath, seenFrom } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { type CodeSymbol, type LineRange, qualifiedName, rangeOf } from "../../core/outline.js";
import { extensionOf } from "../../core/paths.js";
import { redactSecrets } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Lines } from "../../text/lines.js";
import { listSome, nearest, plural } from "../../text/wording.js";
import { namesIn } from "./notations.js";

type SymbolsBy = Record<"name" | "qualifiedName" | "parent", Map<string | undefined, CodeSymbol[]>>;

/** These caches matter because a list of matches can name thousands of parts of one file. */
const lastLines = new WeakMap<CorpusFile, number>();
const symbolIndexes = new WeakMap<readonly CodeSymbol[], SymbolsBy>();

/** A line as compilers and stack traces give it: `:12:5`, `:12:in 'add'`, `:line 12`, `(12,5)` or `(12)`. */
const POSITION = /^(?::(?:line )?(\d+)(?::\d+)?(?::|:in .*| \+0x\w+)?|\((\d+)(?:, ?\d+){0,3}\):?)$/;

/**
 * Lists the ways to split `a.ts:10-80`, `a.ts#Symbol`, `a.py::Class::test` or `A.cs(12,5)` into a path and a
 * part. The part starts with `:` for lines or `#` for a name. There may be several ways, since a path may
 * contain these characters too.
 */
export function splitPart(target: string): { path: string; part: string }[] {
  return Array.from(target.matchAll(/#(?=.)|::?(?=.)|\((?=\d)/g)).flatMap(({ index, 0: mark }) => {
    const [path, rest] = [target.slice(0, index), target.slice(index)];
    const [, line, lineInBrackets] = POSITION.exec(rest) ?? [];
    if (line ?? lineInBrackets) return { path, part: `:${line ?? lineInBrackets}` };
    if (mark === "#" || /^:\d+-\d*$/.test(rest)) return { path, part: rest };
    const isName = /^::?[\p{L}_$]/u.test(rest) && extensionOf(path) !== "";
    return isName ? { path, part: `#${rest.slice(mark.length)}` } : [];
  });
}

/** Resolves a part to ranges. If the part is a name, `symbol` is its spelling in the outline. */
export async function resolvePart(
  corpus: Corpus,
  file: CorpusFile,
  part: string,
): Promise<{ parts: LineRange[]; symbol?: string }> {
  // Lines may also be written as in a link, `#L2-L4`.
  const lines = part.replace(/^#L(\d+)-L(\d+)$/, ":$1-$2");
  if (lines.startsWith(":")) return { parts: [await findLines(corpus, file, lines)] };
  const [symbol, [outline]] = [part.slice(1), await corpus.outlines([file])];
  const symbols = outline?.symbols ?? [];
  // A link to one line looks like a name.
  if (/^L\d+$/.test(symbol) && !indexOf(symbols).name.has(symbol))
    return { parts: [await findLines(corpus, file, `:${symbol.slice(1)}`)] };
  return findSymbol(seenFrom(corpus, file), symbols, symbol);
}

async function findLines(corpus: Corpus, file: CorpusFile, part: string): Promise<LineRange> {
  const last = lastLines.get(file) ?? new Lines(await corpus.text(file)).all.endLine;
  lastLines.set(file, last);
  const [start = "", end = start] = part.slice(1).split("-");
  const [startLine, endLine] = [Number(start), end === "" ? last : Number(end)];
  if (startLine >= 1 && startLine <= Math.min(endLine, last))
    return { startLine, endLine: Math.min(endLine, last) };
  const path = relativePath(corpus, file.path);
  const message = `${path}${part} is not a range of that file, which has ${plural(last, "line")}.`;
  throw new RepobriefError(
    "invalid_request",
    message,
    `Give the first line, then the last: ${path}:1-${last}`,
  );
}

/** Finds every overload of a symbol and, for a type, its methods, which in Go and Rust lie outside it. */
function findSymbol(
  file: CorpusFile,
  symbols: readonly CodeSymbol[],
  wanted: string,
): { parts: LineRange[]; symbol: string } {
  const [by, spellings] = [indexOf(symbols), namesIn(wanted)];
  for (const symbol of spellings) {
    const found = by.qualifiedName.get(symbol) ?? by.name.get(symbol);
    if (found) return { parts: [...found, ...(by.parent.get(symbol) ?? [])].map(rangeOf), symbol };
  }

  const names = [...new Set(symbols.map(qualifiedName))];
  const guess = nearest(spellings.at(-1) ?? wanted, [...names, ...symbols.map((symbol) => symbol.name)]);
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
