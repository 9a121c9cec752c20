import type { StringTable } from "../../core/string-table.js";

export const CONTINUATION = "##";
export const MAX_SPLIT_LENGTH = 100;
export const NOT_ASCII = /[\u0080-\uffff]/;
/** BERT reads each Chinese character as a word. */
const IDEOGRAPH = /([\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff])/;

/**
 * Returns the ids that an uncased BERT tokenizer gives one lower-case word, without the unknown token. A word has only
 * letters, marks and digits, so the library's cleaning and its splitting at punctuation are not needed.
 */
export function wordPieces(vocabulary: StringTable, word: string): number[] {
  if (!NOT_ASCII.test(word)) return longestPieces(vocabulary, word);
  return word.split(IDEOGRAPH).flatMap((part) => longestPieces(vocabulary, stripAccents(part)));
}

export function stripAccents(word: string): string {
  return word.normalize("NFD").replace(/\p{Mn}/gu, "");
}

/** Takes the longest known piece each time. A word that cannot be covered is unknown as a whole. */
function longestPieces(vocabulary: StringTable, word: string): number[] {
  const ids: number[] = [];
  if (word.length > MAX_SPLIT_LENGTH) return ids;
  for (let start = 0, end = word.length; start < word.length; ) {
    const id = vocabulary.indexOf(start > 0 ? CONTINUATION + word.slice(start, end) : word.slice(0, end));
    if (id >= 0) {
      ids.push(id);
      start = end;
      end = word.length;
    } else if (--end === start) return [];
  }
  return ids;
}
