import { packageFile } from "../core/package-files.js";

/** Where the build puts a vocabulary: for each token, by rank, a byte that gives its length and then its bytes. */
export function vocabularyFile(name: string): string {
  return packageFile(`dist/vocabularies/${name}.bin`);
}

/** And the expression that cuts a text into pieces, as its `source` and `flags`. */
export function patternFile(name: string): string {
  return packageFile(`dist/vocabularies/${name}.json`);
}

export const NO_TOKEN = -1;
/** Over twice as many as the largest vocabulary has tokens. */
const SLOTS = 2 ** 19;

/** Tokens by their bytes. As strings in a map they would take several times the memory, and the time to load. */
export class Vocabulary {
  /** Where each token's length stands, plus one. The file is in the order of the ranks, so this serves as a rank. */
  readonly #places = new Int32Array(SLOTS);

  constructor(private readonly tokens: Uint8Array) {
    const places = this.#places;
    for (let start = 1; start < tokens.length; start += (tokens[start - 1] as number) + 1) {
      let slot = slotOf(tokens, start, start + (tokens[start - 1] as number));
      while (places[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
      places[slot] = start;
    }
  }

  /** Lower for a token that is merged earlier. */
  rankOf(bytes: Uint8Array, start: number, end: number): number {
    const { tokens } = this;
    const length = end - start;
    for (let slot = slotOf(bytes, start, end); ; slot = (slot + 1) & (SLOTS - 1)) {
      const place = this.#places[slot] as number;
      if (place === 0) return NO_TOKEN;
      if (tokens[place - 1] !== length) continue;
      let same = 0;
      while (same < length && tokens[place + same] === bytes[start + same]) same++;
      if (same === length) return place;
    }
  }
}

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash + (bytes[at] as number) + 1, 0x9e3779b1);
  return hash >>> 13;
}
