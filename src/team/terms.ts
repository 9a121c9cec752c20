import { deflateRawSync, inflateRawSync } from "node:zlib";
import { extensionOf } from "../core/paths.js";
import type { DocumentTerms } from "../indexer/document-terms.js";
import { POSTING_WIDTH } from "../snapshot/postings/format.js";
import { type Field, termId } from "../snapshot/postings/term-ids.js";
import { termsOfText } from "../text/terms.js";

const PUNCTUATION = /[!-/:-@[-^`{-~]{2,}/g;
/** The number is capped, because minified code contains every combination. */
const MAX_MARKS = 2000;

/** Encodes a term for the cluster as a number, so that a query can never contain search syntax. */
export function tokenOf(field: Field, term: string): string {
  return termId(field, term).toString(36);
}

/** Encodes a file's terms from all three fields, each with its count. */
export function countedTokens({ postings }: DocumentTerms): string {
  const counts = new Map<number, number>();
  for (let at = 0; at < postings.length; at += POSTING_WIDTH) {
    const id = postings[at] as number;
    counts.set(id, (counts.get(id) ?? 0) + (postings[at + 3] as number));
  }
  return Array.from(counts, ([id, count]) => `${id.toString(36)}|${count}`).join(" ");
}

/** Encodes the terms of a path's last three parts, which are the parts that the ranker uses. */
export function pathTokens(path: string): string {
  const parts = path
    .slice(0, path.length - extensionOf(path).length)
    .split("/")
    .slice(-3);
  return termsOfText(parts.join(" ").replaceAll("-", "_"))
    .map((term) => tokenOf("text", term))
    .join(" ");
}

/** Lists each run of two or three punctuation marks. These find a quotation without words, such as `<=>`. */
export function marksOf(text: string): string[] {
  const marks = new Set<string>();
  for (const [run] of text.matchAll(PUNCTUATION))
    for (let at = 0; at + 1 < run.length && marks.size < MAX_MARKS; at++)
      marks.add(run.slice(at, at + 2)).add(run.slice(at, at + 3));
  return [...marks];
}

/**
 * Packs a document's terms as deflated 32-bit numbers: the names' length, the chunk count, the chunks' lengths, and the
 * postings.
 */
export function packTerms({ nameLength, chunkLengths, postings }: DocumentTerms): Buffer {
  const numbers = new Uint32Array(2 + chunkLengths.length + postings.length);
  numbers.set([nameLength, chunkLengths.length]);
  numbers.set(chunkLengths, 2);
  numbers.set(postings, 2 + chunkLengths.length);
  return deflateRawSync(numbers, { level: 1 });
}

export function unpackTerms(data: Uint8Array): DocumentTerms {
  const numbers = new Uint32Array(new Uint8Array(inflateRawSync(data)).buffer);
  const [nameLength = 0, chunks = 0] = numbers;
  return {
    nameLength,
    chunkLengths: numbers.subarray(2, 2 + chunks),
    postings: numbers.subarray(2 + chunks),
    problem: null,
  };
}
