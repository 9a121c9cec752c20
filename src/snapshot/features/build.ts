import { bytesOf } from "../../core/blocks.js";
import { getOrCreate, maxOf, sum } from "../../core/collections.js";
import { lowerBound, NumberList } from "../../core/numbers.js";
import {
  CHUNK_TYPES,
  type CodeSymbol,
  isCallable,
  type Outline,
  qualifiedName,
  rangeOf,
  SYMBOL_KINDS,
} from "../../core/outline.js";
import { findSecrets } from "../../secrets/secrets.js";
import { hasGeneratedText, isMinified } from "../../text/generated.js";
import { forEachDistinctTerm } from "../../text/known-terms.js";
import { foldName } from "../../text/terms.js";
import {
  COLUMN_NAMES,
  type ColumnName,
  FLAGS,
  featureKey,
  HEADER_FIELDS,
  type Header,
  type KeyField,
} from "./layout.js";
import type { LineColumns } from "./line-columns.js";
import { lineColumns } from "./line-columns.js";

type Columns<Prefix extends string> = Record<ColumnName & `${Prefix}${string}`, ArrayLike<number>>;

/** Encodes a document's ranking features for storage. It runs in a parser thread and never sees a path. */
export function buildFeatures(text: string, outline: Outline): Uint8Array {
  const { symbols, chunks, imports } = outline;
  const { lineCount, ...ofLines } = lineColumns(text, chunks);
  const functions = symbols.filter(({ kind }) => isCallable(kind));
  const owners = new Map<string, number>();
  for (const { parent } of symbols) if (parent !== undefined) getOrCreate(owners, parent, () => owners.size);
  const { keys, keyItems } = keysOf(symbols, owners);
  const columns: Columns<""> = {
    ...ofLines,
    ...chunkColumns(outline, functions),
    ...symbolColumns(symbols, owners),
    keyItems,
  };
  const all = new Uint32Array(sum(COLUMN_NAMES, (name) => columns[name].length));
  let end = 0;
  for (const name of COLUMN_NAMES) {
    all.set(columns[name], end);
    end += columns[name].length;
  }
  const isWide = maxOf(all) > 0xffff;

  const names = Buffer.from([...symbols.map(({ name }) => name), ...owners.keys()].join(""));
  const found = findSecrets(text);
  const secrets = Buffer.from(found.length > 0 ? JSON.stringify(found) : "");
  const importLine = imports[0]?.line ?? 0;
  const header: Header = {
    flags:
      (isWide ? FLAGS.wide : 0) |
      (hasGeneratedText(text) ? FLAGS.generatedHeader : 0) |
      (isMinified(text) ? FLAGS.minified : 0) |
      (findSecrets(textsOf(outline).join("\n")).length > 0 ? FLAGS.outlineSecrets : 0),
    lineCount,
    importLine: importLine < (functions[0]?.line ?? Number.POSITIVE_INFINITY) ? importLine : 0,
    branchCount: sum(functions, ({ complexity }) => complexity - 1),
    chunkCount: chunks.length,
    symbolCount: symbols.length,
    ownerCount: owners.size,
    keyCount: keys.length,
    filterLength: columns.lineFilter.length,
    nameBytes: names.length,
    secretBytes: secrets.length,
  };
  const numbers = [
    Int32Array.from(HEADER_FIELDS, (field) => header[field]),
    keys,
    isWide ? all : new Uint16Array(all),
  ];
  // The result is copied, since a small Buffer lives in a shared pool and cannot move to another thread.
  return new Uint8Array(Buffer.concat([...numbers.map(bytesOf), names, secrets]));
}

function chunkColumns(
  { chunks, symbols, imports }: Outline,
  functions: readonly CodeSymbol[],
): Omit<Columns<"chunk">, keyof LineColumns> {
  const chunkEndLines = chunks.map(({ endLine }) => endLine);
  const chunkComplexities = new Uint32Array(chunks.length);
  for (const symbol of functions) {
    const { startLine, endLine } = rangeOf(symbol);
    const last = Math.min(lowerBound(chunkEndLines, endLine), chunks.length - 1);
    for (let at = lowerBound(chunkEndLines, startLine); at <= last; at++)
      chunkComplexities[at] = Math.max(chunkComplexities[at] as number, symbol.complexity);
  }
  const bodyStart = symbols.find(({ kind }) => kind !== "module")?.endLine ?? Number.POSITIVE_INFINITY;
  const chunkHasLeadingImport = new Uint8Array(chunks.length);
  for (const { line } of imports)
    if (line <= bodyStart) chunkHasLeadingImport[lowerBound(chunkEndLines, line)] = 1;
  return {
    chunkStartLines: chunks.map(({ startLine }) => startLine),
    chunkEndLines,
    chunkTypes: chunks.map(({ type }) => (type ? CHUNK_TYPES.indexOf(type) + 1 : 0)),
    chunkComplexities,
    chunkHasLeadingImport,
  };
}

function symbolColumns(
  symbols: readonly CodeSymbol[],
  owners: ReadonlyMap<string, number>,
): Columns<"symbol" | "owner"> {
  let end = 0;
  const endOf = (name: string): number => {
    end += name.length;
    return end;
  };
  return {
    symbolKinds: symbols.map(({ kind }) => SYMBOL_KINDS.indexOf(kind)),
    symbolStartLines: symbols.map((symbol) => rangeOf(symbol).startLine),
    symbolLines: symbols.map(({ line }) => line),
    symbolEndLines: symbols.map(({ endLine }) => endLine),
    symbolOwners: symbols.map(({ parent }) =>
      parent === undefined ? 0 : (owners.get(parent) as number) + 1,
    ),
    symbolIsDocumented: symbols.map((symbol) => Number(isDocumented(symbol))),
    symbolNameEnds: symbols.map(({ name }) => endOf(name)),
    ownerNameEnds: Array.from(owners.keys(), endOf),
  };
}

function isDocumented({ doc, container }: CodeSymbol): boolean {
  return Boolean(doc) && container === undefined;
}

function keysOf(
  symbols: readonly CodeSymbol[],
  owners: ReadonlyMap<string, number>,
): { keys: Int32Array; keyItems: Int32Array } {
  // Each pair reads as one 64-bit number with the key in its high half, so that the native sort orders them.
  const pairs = new NumberList();
  const add = (field: KeyField, text: string, item: number): void => {
    pairs.push(item);
    pairs.push(featureKey(field, text));
  };
  const namedOwners = new Set<string>();
  for (const [index, symbol] of symbols.entries()) {
    const { kind, name, parent, doc = "" } = symbol;
    if (kind === "heading" || kind === "block") continue;
    if (parent !== undefined) namedOwners.add(parent);
    add("name", foldName(name), index);
    const nameTerms: string[] = [];
    forEachDistinctTerm(name, (term) => nameTerms.push(term));
    for (const term of nameTerms) add("nameTerm", term, index);
    if (isDocumented(symbol))
      forEachDistinctTerm(doc, (term) => {
        if (!nameTerms.includes(term)) add("docTerm", term, index);
      });
  }
  for (const owner of namedOwners) {
    const index = owners.get(owner) as number;
    add("owner", foldName(owner.slice(owner.lastIndexOf(".") + 1)), index);
    forEachDistinctTerm(owner, (term) => add("ownerTerm", term, index));
  }
  const [{ values }, count] = [pairs, pairs.length / 2];
  new BigInt64Array(values.buffer, 0, count).sort();
  const [keys, keyItems] = [new Int32Array(count), new Int32Array(count)];
  for (let at = 0; at < count; at++) {
    keyItems[at] = values[2 * at] as number;
    keys[at] = values[2 * at + 1] as number;
  }
  return { keys, keyItems };
}

/**
 * Lists the texts of an outline that an answer may show. They are assembled from pieces of the source, so they can
 * contain a secret that a scan of the source misses.
 */
function textsOf({ symbols, imports, exports }: Outline): string[] {
  const texts: string[] = [];
  for (const symbol of symbols) {
    const { signature, type, doc } = symbol;
    texts.push(qualifiedName(symbol), signature, ...(symbol.extends ?? []), ...(symbol.implements ?? []));
    if (type) texts.push(type);
    if (doc) texts.push(doc);
  }
  for (const { source } of [...imports, ...exports]) if (source) texts.push(source);
  return texts;
}
