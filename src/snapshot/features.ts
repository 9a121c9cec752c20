import { lowerBound } from "../core/numbers.js";
import { CHUNK_TYPES, type Chunk, type LineRange, SYMBOL_KINDS, type SymbolKind } from "../core/outline.js";
import type { SecretMatch } from "../secrets/secrets.js";
import {
  COLUMN_NAMES,
  COLUMNS,
  type ColumnName,
  FLAGS,
  HEADER_FIELDS,
  type Header,
  lineBits,
  lineHash,
} from "./features/layout.js";

export { buildFeatures } from "./features/build.js";

const NONE: readonly number[] = [];

/**
 * The query-independent data that ranking reads about a document. Chunks and symbols are identified by their indexes in
 * the outline.
 */
export class DocumentFeatures {
  readonly columns = {} as Record<ColumnName, Uint16Array | Uint32Array>;
  readonly #header = {} as Header;
  readonly #keys: Int32Array;
  #names: string | undefined;

  /** `bytes` must come from `buildFeatures` and be aligned to eight bytes. */
  constructor(readonly bytes: Uint8Array) {
    const [{ buffer, byteOffset }, header] = [bytes, this.#header];
    const fields = new Int32Array(buffer, byteOffset, HEADER_FIELDS.length);
    HEADER_FIELDS.forEach((field, at) => {
      header[field] = fields[at] as number;
    });
    this.#keys = new Int32Array(buffer, byteOffset + fields.byteLength, header.keyCount);
    let offset = this.#keys.byteOffset + this.#keys.byteLength;
    for (const name of COLUMN_NAMES) {
      const length = header[COLUMNS[name]];
      const column =
        header.flags & FLAGS.wide
          ? new Uint32Array(buffer, offset, length)
          : new Uint16Array(buffer, offset, length);
      this.columns[name] = column;
      offset += column.byteLength;
    }
  }

  get chunkCount(): number {
    return this.#header.chunkCount;
  }

  get symbolCount(): number {
    return this.#header.symbolCount;
  }

  /** At least 1. */
  get lineCount(): number {
    return this.#header.lineCount;
  }

  /** The line of the first import, if that comes before any function, and otherwise 0. */
  get importLine(): number {
    return this.#header.importLine;
  }

  /** The number of branches in all of the document's functions. */
  get branchCount(): number {
    return this.#header.branchCount;
  }

  get hasGeneratedHeader(): boolean {
    return (this.#header.flags & FLAGS.generatedHeader) !== 0;
  }

  get isMinified(): boolean {
    return (this.#header.flags & FLAGS.minified) !== 0;
  }

  /** The stored result of `findSecrets` for the text. */
  get secrets(): SecretMatch[] {
    const { secretBytes } = this.#header;
    return secretBytes > 0 ? JSON.parse(this.#textFromEnd(secretBytes, secretBytes)) : [];
  }

  /** False if no name, signature, type, doc or import of the outline needs redacting. */
  get outlineHasSecrets(): boolean {
    return (this.#header.flags & FLAGS.outlineSecrets) !== 0;
  }

  chunk(index: number): Chunk {
    const { chunkStartLines, chunkEndLines, chunkTypes } = this.columns;
    const type = chunkTypes[index] as number;
    return {
      startLine: chunkStartLines[index] as number,
      endLine: chunkEndLines[index] as number,
      type: type === 0 ? undefined : CHUNK_TYPES[type - 1],
    };
  }

  /** The index of the chunk that a line lies in. Past the last line, that is the number of chunks. */
  chunkAt(line: number): number {
    return lowerBound(this.columns.chunkEndLines, line);
  }

  /** Cuts a chunk out of the whole document's text. */
  chunkText(index: number, text: string): string {
    const { chunkLengths } = this.columns;
    let start = 0;
    for (let at = 0; at < index; at++) start += chunkLengths[at] as number;
    return text.slice(start, start + (chunkLengths[index] as number));
  }

  /** False means that no trimmed line equals this one. The line needs at least `MIN_PASTED_LENGTH` characters. */
  mayHaveLine(trimmed: string): boolean {
    const { lineFilter } = this.columns;
    const hash = lineHash(trimmed);
    const bits = lineBits(hash);
    return ((lineFilter[hash % lineFilter.length] ?? 0) & bits) === bits;
  }

  commentShareOf(chunk: number): number {
    return (
      (this.columns.chunkCommentCounts[chunk] as number) / (this.columns.chunkLineCounts[chunk] as number)
    );
  }

  kindOf(symbol: number): SymbolKind {
    return SYMBOL_KINDS[this.columns.symbolKinds[symbol] as number] as SymbolKind;
  }

  lineOf(symbol: number): number {
    return this.columns.symbolLines[symbol] as number;
  }

  /** Returns a symbol's lines, including the comment above it. */
  rangeOf(symbol: number): LineRange {
    const { symbolStartLines, symbolEndLines } = this.columns;
    return { startLine: symbolStartLines[symbol] as number, endLine: symbolEndLines[symbol] as number };
  }

  nameOf(symbol: number): string {
    const ends = this.columns.symbolNameEnds;
    return this.#name(symbol > 0 ? ends[symbol - 1] : 0, ends[symbol]);
  }

  /** Returns the index of the symbol's owning type among the owners, or -1. */
  ownerOf(symbol: number): number {
    return (this.columns.symbolOwners[symbol] as number) - 1;
  }

  /** The owning type's name. */
  parentOf(symbol: number): string | undefined {
    const owner = this.ownerOf(symbol);
    const { symbolNameEnds, ownerNameEnds } = this.columns;
    if (owner < 0) return undefined;
    return this.#name(owner > 0 ? ownerNameEnds[owner - 1] : symbolNameEnds.at(-1), ownerNameEnds[owner]);
  }

  /** Returns the sorted indexes of the symbols or owners that have a key from `featureKey`. */
  itemsWith(key: number): readonly number[] {
    const keys = this.#keys;
    let at = lowerBound(keys, key);
    if (at === keys.length || keys[at] !== key) return NONE;
    const items: number[] = [];
    for (; at < keys.length && keys[at] === key; at++) items.push(this.columns.keyItems[at] as number);
    return items;
  }

  #name(start: number | undefined, end: number | undefined): string {
    const { nameBytes, secretBytes } = this.#header;
    this.#names ??= this.#textFromEnd(nameBytes + secretBytes, nameBytes);
    return this.#names.slice(start, end);
  }

  #textFromEnd(distance: number, length: number): string {
    const { buffer, byteOffset, byteLength } = this.bytes;
    return Buffer.from(buffer, byteOffset + byteLength - distance, length).toString();
  }
}
