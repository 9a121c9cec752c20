import { createRequire } from "node:module";

// Most repositories are all UTF-8, so these libraries load on first need.
const load = createRequire(import.meta.url);
export const iconv = (): typeof import("iconv-lite") => load("iconv-lite");
const chardet = (): typeof import("chardet") => load("chardet");

/**
 * Runs of each encoding's everyday characters, as bytes. A source file often has only a few words
 * outside ASCII, too few for chardet's statistics. Where ranges overlap, the narrower comes first.
 */
const EAST_ASIAN: readonly { name: string; everyday: RegExp; needs?: RegExp }[] = [
  {
    name: "euc-jp",
    everyday: /(?:[\xa1\xa3-\xa5\xb0-\xcf][\xa1-\xfe]){2,}/g,
    needs: /([\xa4\xa5][\xa1-\xf6]){2}/,
  },
  { name: "euc-kr", everyday: /(?:[\xb0-\xc8][\xa1-\xfe])+/g, needs: /[\xa1-\xfe]{4}/ },
  { name: "gb18030", everyday: /(?:[\xa1\xa3\xb0-\xd7][\xa1-\xfe]){2,}/g },
  { name: "shift_jis", everyday: /(?:[\x81-\x83\x88-\x98][\x40-\x7e\x80-\xfc]){2,}/g },
  { name: "big5", everyday: /(?:[\xa1\xa4-\xc6][\x40-\x7e\xa1-\xfe]){2,}/g },
];

/** Polish and Czech letters that, inside a word, would be symbols or nothing in Windows-1252. */
const CENTRAL_EUROPEAN = /[a-z][\x9d\x9f\xb3\xb9\xbe][a-z]/;
const SAMPLE_LENGTH = 32_768;
const HIGH_BYTE = /[\x80-\xff]/g;
const LONE_HIGH_BYTES = /(?<![\x80-\xff])[\x80-\xff]{1,2}(?![\x80-\xff])/g;

/** The likeliest encoding of text that is not valid UTF-8; undefined when it is damaged UTF-8. */
export function guessLegacyEncoding(bytes: Buffer): string | undefined {
  const lines = bytes.toString("latin1").split("\n");
  const telling = tellingText(lines);
  const sample = Buffer.from(telling, "latin1");
  const fits = (name: string): boolean =>
    iconv().encodingExists(name) && !/[\ufffd\x80-\x9f]/.test(iconv().decode(sample, name));
  const shareOf = (pattern: RegExp): number =>
    occurrences(telling.match(pattern)?.join("") ?? "", HIGH_BYTE) / occurrences(telling, HIGH_BYTE);

  const declared = /(?:coding[:=]|charset[= ])\s*["']?([\w-]+)/.exec(
    lines.slice(0, 5).join("\n").slice(0, 2000),
  )?.[1];
  if (declared && /^(iso|latin|cp|win|koi|euc|gb|big|s[\w-]*jis)/i.test(declared) && fits(declared)) {
    return declared.toLowerCase();
  }
  const asUtf8 = sample.toString("utf8");
  if (occurrences(asUtf8, /[\u0080-\ufffc]/g) > occurrences(asUtf8, /\ufffd/g) * 2) return undefined;

  const eastAsian = EAST_ASIAN.find(
    ({ name, everyday, needs }) => (needs?.test(telling) ?? true) && shareOf(everyday) > 0.9 && fits(name),
  );
  if (eastAsian) return eastAsian.name;

  // Accented Latin letters stand alone among ASCII ones; other scripts fill whole words.
  const isLatin = shareOf(LONE_HIGH_BYTES) > 0.7;
  if (isLatin && CENTRAL_EUROPEAN.test(telling) && fits("windows-1250")) return "windows-1250";
  const leastConfidence = isLatin ? 50 : 1;
  const guess = chardet()
    .analyse(sample)
    .find(({ name, confidence }) => confidence >= leastConfidence && !/^UTF/i.test(name) && fits(name));
  // Windows-1252 is Latin-1 plus the quotes and dashes that editors really write.
  return !guess || guess.name === "ISO-8859-1" ? "windows-1252" : guess.name.toLowerCase();
}

/** ASCII code would drown out the few lines that tell encodings apart. */
function tellingText(lines: readonly string[]): string {
  const telling = lines.filter((line) => /[\x80-\xff]/.test(line)).join("\n");
  const start = Math.max(0, telling.search(HIGH_BYTE) - 200);
  // Cutting at white space never splits a character.
  const rest = telling.slice(start + SAMPLE_LENGTH).search(/[ \n]/);
  return telling.slice(start, rest < 0 ? undefined : start + SAMPLE_LENGTH + rest);
}

function occurrences(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
