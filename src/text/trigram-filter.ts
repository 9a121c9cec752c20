/**
 * A filter has 2 ** width bits. The width is chosen so that a text's trigrams set at most a quarter of them.
 */
export const WIDTHS = { least: 11, most: 16 };

/**
 * Only printable ASCII and caseless letters are used, since other letters may appear
 * in the text in another case.
 */
const RELIABLE_RUN = /[\t -~\p{Lo}]{3,}/gu;
/** More trigrams would cost time and rule out almost nothing. */
const MAX_TRIGRAMS = 32;
const LONG_S = 0x17f;
const KELVIN = 0x212a;

const marks = new Uint8Array(2 ** WIDTHS.most);
const found = new Uint16Array(marks.length + 1);

/** Adds a character to the last two. The shift pushes each out of the 32-bit number after three steps. */
function withCharacter(trigram: number, code: number): number {
  const folded = code >= 65 && code <= 90 ? code + 32 : code === LONG_S ? 115 : code === KELVIN ? 107 : code;
  return (trigram << 11) ^ folded;
}

/** Lists the distinct hashes of a text's trigrams, in order of first occurrence. The next call overwrites the list. */
function hashesOf(text: string): Uint16Array {
  let count = 0;
  for (let at = 0, trigram = 0; at < text.length; at++) {
    trigram = withCharacter(trigram, text.charCodeAt(at));
    if (at < 2) continue;
    const hash = Math.imul(trigram, 0x9e3779b1) >>> (32 - WIDTHS.most);
    // A branch here would often be mispredicted.
    found[count] = hash;
    count += 1 - (marks[hash] as number);
    marks[hash] = 1;
  }
  for (let at = 0; at < count; at++) marks[found[at] as number] = 0;
  return found.subarray(0, count);
}

/**
 * Builds a bit filter of the text's case-folded trigrams. Each sets the bit at its
 * hash modulo the filter's size.
 */
export function filterOf(text: string): Uint8Array {
  const hashes = hashesOf(text);
  const width = Math.min(Math.max(Math.ceil(Math.log2(hashes.length * 4)), WIDTHS.least), WIDTHS.most);
  const filter = new Uint8Array(2 ** width / 8);
  for (let at = 0; at < hashes.length; at++) {
    const hash = hashes[at] as number;
    (filter[(hash >>> 3) & (filter.length - 1)] as number) |= 1 << (hash & 7);
  }
  return filter;
}

/** Returns trigram hashes that are set in the filter of any text that contains all these literals. */
export function trigramsIn(literals: readonly string[]): number[] {
  const runs = literals.flatMap((literal) => literal.match(RELIABLE_RUN) ?? []);
  return [...new Set(runs.flatMap((run) => [...hashesOf(run)]))].slice(0, MAX_TRIGRAMS);
}
