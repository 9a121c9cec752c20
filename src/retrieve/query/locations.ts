import { letterPattern } from "./letter-pattern.js";

/** Something in the query that may point at a file: a path, a link, a module's name or a stack frame. */
export interface Location {
  /** The folders and the file name, without the extension. A module's parts may end with a symbol's name. */
  parts: readonly string[];
  /** The extension with its dot. It is absent for a module. */
  extension?: string;
  line?: number;
  /** For a frame of a stack trace: 0 is where it failed, 1 its caller, and so on. */
  depth?: number;
  /** The function that a frame is in. */
  within?: string;
}

const MAX_LOCATIONS = 400;
const MAX_LINE_LENGTH = 1000;
const WORD = letterPattern(String.raw`[\p{L}\p{N}_@$+~./\\-]+(?:::[\p{L}\p{N}_]+)*`, "g");
const FILE = /^(.*[^/.])(\.[A-Za-z][A-Za-z\d]{0,9})$/;
/** `:12`, `#L12`, `(12,`, `", line 12`. */
const LINE = /^(?::(?:line )?|#L|\(|"?,? (?:on )?line )(\d{1,7})/;
/** Matches the frames of Python, IPython and pytest, which list the failing frame last. */
const OUTER_FIRST = /\.py[a-z]?"?(?:, line \d+,|:\d+[,:])? in (?:[\w.]+\.)?(<?\w+>?)|\.py[a-z]?", line \d/;
/** Matches the frames of JavaScript, Java, C#, Rust, gdb, Go, Ruby and compilers, which list the failing one first. */
const INNER_FIRST =
  /^\s*(?:at |#\d+ |from |-->)|panicked at|\.go:\d+( \+0x|$)|:\d+:in |[:(]\d+[:,)]\S* +(?:fatal )?(?:error|warning|note|required|in inst)/i;
const FUNCTION = /(?:\bat |\bin [`']?)(?:async |new )?(?:[\w$<>/]+(?:\.|::|#))*([\w$]+)(?= ?\(|')/;
/** `at shop.cart.Cart.add(Cart.java:12)` holds the file's folders too. */
const JAVA_FRAME = /\bat (?:\S+\/)?((?:[a-z_]\w*\.)+)[\w$]+\.[\w$<>]+\((?=\w+\.\w+:)/;

export function locationsIn(body: string): Location[] {
  const locations: Location[] = [];
  const outerFirst: Location[] = [];
  let depth = 0;
  for (const whole of body.split("\n")) {
    const text = whole.slice(0, MAX_LINE_LENGTH);
    const found = locationsOnLine(text);
    const python = found.length > 0 ? OUTER_FIRST.exec(text) : null;
    const frame = found.find(({ line, extension }) => (python ? extension?.startsWith(".py") : line));
    if (frame && python) outerFirst.push(Object.assign(frame, { within: python[1] }));
    else if (frame && INNER_FIRST.test(text)) {
      const folders = JAVA_FRAME.exec(text)?.[1]?.split(".").filter(Boolean) ?? [];
      const parts = [...folders, ...frame.parts];
      Object.assign(frame, { parts, depth: depth++, within: FUNCTION.exec(text)?.[1] });
    }
    // IPython gives the line further down, beside an arrow.
    const [last, arrow] = [outerFirst.at(-1), /^-+> +(\d{1,7}) /.exec(text)];
    if (last && arrow) last.line ??= Number(arrow[1]);
    locations.push(...(frame && (python || frame.depth !== undefined) ? [frame] : found));
  }
  for (const [index, frame] of outerFirst.entries()) frame.depth = outerFirst.length - 1 - index;
  const half = MAX_LOCATIONS / 2;
  return locations.filter((_, index) => index < half || index >= locations.length - half);
}

/** `cart.ts` may be a file, and `shop.cart` a module. Only the corpus can tell, so both forms are given. */
function locationsOnLine(text: string): Location[] {
  if (!/[./\\]|::/.test(text)) return [];
  return [...text.matchAll(WORD(text))].flatMap((match): Location[] => {
    const word = match[0].replaceAll("\\", "/").replace(/\.+$/, "");
    const [, path, extension] = FILE.exec(word) ?? [];
    const line = Number(LINE.exec(text.slice(match.index + match[0].length))?.[1]) || undefined;
    const parts = word.split(/[./]|::/).filter(Boolean);
    const asFile = path
      ? [{ parts: path.split("/").filter((part) => /[^.]/.test(part)), extension, line }]
      : [];
    return parts.length > 1 && !line ? [...asFile, { parts }] : asFile;
  });
}
