/** The scripts that have weights of their own, with their ranges of code points. */
export const SCRIPT_RANGES: Readonly<Record<string, readonly (readonly [first: number, last: number])[]>> = {
  latin1: [[0xc0, 0xff]],
  latinExtended: [[0x100, 0x24f]],
  vietnamese: [[0x1ea0, 0x1eff]],
  greek: [[0x370, 0x3ff]],
  cyrillic: [
    [0x401, 0x401],
    [0x410, 0x44f],
    [0x451, 0x451],
  ],
  cyrillicExtended: [
    [0x400, 0x400],
    [0x402, 0x40f],
    [0x450, 0x450],
    [0x452, 0x4ff],
  ],
  hebrew: [[0x590, 0x5ff]],
  arabic: [[0x600, 0x66f]],
  arabicExtended: [[0x670, 0x6ff]],
  devanagari: [[0x900, 0x97f]],
  bengali: [[0x980, 0x9ff]],
  tamil: [[0xb80, 0xbff]],
  thai: [[0xe00, 0xe7f]],
  punctuation: [
    [0xa0, 0xbf],
    [0x2000, 0x206f],
  ],
  boxDrawing: [[0x2500, 0x257f]],
  symbols: [
    [0x2190, 0x24ff],
    [0x2580, 0x27bf],
    [0xfe0f, 0xfe0f],
  ],
  widePunctuation: [
    [0x3000, 0x303f],
    [0xff01, 0xff20],
  ],
  hiragana: [[0x3040, 0x309f]],
  katakana: [[0x30a0, 0x30ff]],
  han: [[0x4e00, 0x9fff]],
  hangul: [[0xac00, 0xd7a3]],
};

export const SCRIPT_NAMES: readonly string[] = Object.keys(SCRIPT_RANGES);
export const NO_SCRIPT = -1;

/** Maps each UTF-16 code unit to an index into `SCRIPT_NAMES`. */
export const SCRIPT_OF: Readonly<Int8Array> = Object.values(SCRIPT_RANGES).reduce((table, ranges, script) => {
  for (const [first, last] of ranges) table.fill(script, first, last + 1);
  return table;
}, new Int8Array(0x10000).fill(NO_SCRIPT));
