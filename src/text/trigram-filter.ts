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
const [LONG_S, KELVIN] = [0x17f, 0x212a];

const marks = new Uint8Array(2 ** WIDTHS.most);

function forEachTrigram(text: string, visit: (hash: number) => void): void {
  for (let at = 0, last = 0; at < text.length; at++) {
    let code = text.charCodeAt(at);
    if (code >= 65 && code <= 90) code += 32;
    else if (code === LONG_S) code = 115;
    else if (code === KELVIN) code = 107;
    // The shift pushes each character out of the 32-bit number after three steps.
    last = (last << 11) ^ code;
    if (at >= 2) visit(Math.imul(last, 0x9e3779b1) >>> (32 - WIDTHS.most));
  }
}

/**
 * Builds a bit filter of the text's case-folded trigrams. Each sets the bit at its
 * hash modulo the filter's size.
 */
export function filterOf(text: string): Uint8Array {
  const hashes: number[] = [];
  forEachTrigram(text, (hash) => {
    if (marks[hash] === 0) hashes.push(hash);
    marks[hash] = 1;
  });
  const width = Math.min(Math.max(Math.ceil(Math.log2(hashes.length * 4)), WIDTHS.least), WIDTHS.most);
  const filter = new Uint8Array(2 ** width / 8);
  for (const hash of hashes) {
    (filter[(hash >>> 3) & (filter.length - 1)] as number) |= 1 << (hash & 7);
    marks[hash] = 0;
  }
  return filter;
}

/** Returns trigram hashes that are set in the filter of any text that contains all these literals. */
export function trigramsIn(literals: readonly string[]): number[] {
  const hashes = new Set<number>();
  for (const run of literals.flatMap((literal) => literal.match(RELIABLE_RUN) ?? []))
    forEachTrigram(run, (hash) => hashes.size < MAX_TRIGRAMS && hashes.add(hash));
  return [...hashes];
}
