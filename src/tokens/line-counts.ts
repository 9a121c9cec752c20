import { randomInt } from "node:crypto";

const SLOTS = 2 ** 16;
const [TAB, NEWLINE, SPACE, SLASH, DELETE] = [9, 10, 32, 47, 127];

/** Texts are copied here, since a typed array is read several times as fast as strings of mixed kinds. */
const sharedUnits = new Uint16Array(2 ** 17);
const sharedBytes = Buffer.from(sharedUnits.buffer);

/**
 * Wraps a token counter with a cache of line counts, since packs count the same lines repeatedly. The result
 * is exact for OpenAI's vocabularies, because the text is split only where none of their tokens can cross.
 */
export function countingByLines(count: (text: string) => number): (text: string) => number {
  // Each slot holds two hashes and a count. A string key would be a slice that
  // keeps its whole file in memory.
  const known = new Float64Array(SLOTS * 3);
  const [firstSeed, secondSeed] = [randomInt(2 ** 30), randomInt(2 ** 30)];
  return (text) => {
    const { length } = text;
    const units = length <= sharedUnits.length ? sharedUnits : new Uint16Array(length);
    (units === sharedUnits ? sharedBytes : Buffer.from(units.buffer)).write(text, "utf16le");
    let total = 0;
    for (let start = 0, end = 0; start < length; start = end) {
      let first = firstSeed | 0;
      let second = secondSeed | 0;
      while (end < length) {
        const code = units[end++] as number;
        first = Math.imul(first ^ code, 0x9e3779b1);
        first ^= first >>> 15;
        second = Math.imul(second ^ code, 0x85ebca77);
        second ^= second >>> 13;
        if (code === NEWLINE && startsNewToken(units, end, length)) break;
      }
      const slot = (first & (SLOTS - 1)) * 3;
      if (known[slot] !== first || known[slot + 1] !== second) {
        known[slot + 2] = count(text.slice(start, end));
        known[slot] = first;
        known[slot + 1] = second;
      }
      total += known[slot + 2] as number;
    }
    return total;
  };
}

/**
 * Whether a new token starts at this line. A line break's token also absorbs blank lines
 * and directly following slashes.
 */
function startsNewToken(units: Uint16Array, start: number, length: number): boolean {
  let at = start;
  while (at < length && (units[at] === SPACE || units[at] === TAB)) at++;
  const code = at < length ? (units[at] as number) : 0;
  return code > SPACE && code < DELETE && (at > start || code !== SLASH);
}
