import { hash32 } from "../../core/hash.js";

// A document's features are a header of 32-bit numbers, the sorted keys, the columns end to end, and two texts. The
// columns hold 16-bit numbers, unless some number of the document needs 32 bits.

export const HEADER_FIELDS = [
  "flags",
  "lineCount",
  "importLine",
  "branchCount",
  "chunkCount",
  "symbolCount",
  "ownerCount",
  "keyCount",
  "filterLength",
  "nameBytes",
  "secretBytes",
] as const;
export type Header = Record<(typeof HEADER_FIELDS)[number], number>;

export const FLAGS = { wide: 1, generatedHeader: 2, outlineSecrets: 4, minified: 8 } as const;

/** Each column, and the field of the header that gives its length. */
export const COLUMNS = {
  chunkStartLines: "chunkCount",
  chunkEndLines: "chunkCount",
  /** One more than the index in `CHUNK_TYPES`, or 0. */
  chunkTypes: "chunkCount",
  /** In characters. */
  chunkLengths: "chunkCount",
  /** The number of lines in the chunk, and the number of those that are comments. */
  chunkLineCounts: "chunkCount",
  chunkCommentCounts: "chunkCount",
  /** The complexity of the most complex function that overlaps the chunk, or 0. */
  chunkComplexities: "chunkCount",
  /** 1 for a chunk with an import before the end of the first symbol that is not a module. */
  chunkHasLeadingImport: "chunkCount",
  /** The index in `SYMBOL_KINDS`. */
  symbolKinds: "symbolCount",
  /** The first line, including the comment above the symbol. */
  symbolStartLines: "symbolCount",
  symbolLines: "symbolCount",
  symbolEndLines: "symbolCount",
  /** One more than the index among the owners, or 0. */
  symbolOwners: "symbolCount",
  /** 1 for a symbol that has a doc and lies inside no other. */
  symbolIsDocumented: "symbolCount",
  /** Where each name ends in the text of names. The owners' names follow the symbols'. */
  symbolNameEnds: "symbolCount",
  ownerNameEnds: "ownerCount",
  /** For each key, the index of the symbol or owner that has it. */
  keyItems: "keyCount",
  /** A Bloom filter of the trimmed lines: each sets `lineBits` in the word at its hash. */
  lineFilter: "filterLength",
} as const satisfies Record<string, keyof Header>;
export type ColumnName = keyof typeof COLUMNS;
export const COLUMN_NAMES = Object.keys(COLUMNS) as ColumnName[];

/** The kinds of key that a symbol or owner can have, each with its hash seed. Headings and blocks have none. */
const KEY_SEEDS = {
  /** The folded name. */
  name: 0x811c9dc5,
  nameTerm: 0x9e3779b9,
  /** A term of a documented symbol's doc that its name lacks. */
  docTerm: 0x85ebca6b,
  /** The last part of an owner's name, folded. */
  owner: 0xc2b2ae35,
  ownerTerm: 0x27d4eb2f,
} as const;
export type KeyField = keyof typeof KEY_SEEDS;

export function featureKey(field: KeyField, text: string): number {
  return hash32(text, KEY_SEEDS[field]) | 0;
}

/** Shorter lines are left out of the filter. They are too common to show where a query was pasted from. */
export const MIN_PASTED_LENGTH = 20;

/** Reads only every fourth character, which is enough to tell lines apart. */
export function lineHash(line: string): number {
  let hash = line.length;
  for (let at = 0; at < line.length; at += 4) hash = Math.imul(hash ^ line.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** Picks the bits that a line sets in the filter: up to four of sixteen. */
export function lineBits(hash: number): number {
  const mixed = Math.imul(hash, 0x9e3779b1);
  return (
    (1 << (mixed >>> 28)) |
    (1 << ((mixed >>> 24) & 15)) |
    (1 << ((mixed >>> 20) & 15)) |
    (1 << ((mixed >>> 16) & 15))
  );
}
