/** The wildcard: `*` within a name, or `**` as a whole path segment. */
const ANY = Symbol("any");

interface CharacterClass {
  /** The first and the last character of each range. */
  ranges: string;
  isNegated: boolean;
}

type Token = string | CharacterClass | typeof ANY;
/** One path segment of a pattern. A plain string has no wildcards. */
type Part = string | readonly Token[] | typeof ANY;

const ANY_CHARACTER: CharacterClass = { ranges: "", isNegated: true };
const NAMED_CLASS = /\[:([^\]]{0,20}):\]/y;
const NAMED_RANGES = new Map(
  Object.entries({
    alnum: "09AZaz",
    alpha: "AZaz",
    blank: "\t\t  ",
    cntrl: "\0\x1f\x7f\x7f",
    digit: "09",
    graph: "!~",
    lower: "az",
    print: " ~",
    punct: "!/:@[`{~",
    space: "\t\n\r\r  ",
    upper: "AZ",
    xdigit: "09AFaf",
  }),
);

/**
 * Matches git's wildcards against the segments of a path. Regular expressions are avoided because they can
 * take exponential time and the engine keeps only a limited number compiled.
 */
export class Glob {
  private constructor(private readonly parts: readonly Part[]) {}

  /**
   * Parses a pattern without its leading slash, or returns the reason why it cannot match. With `ignoreCase`,
   * the pattern and the paths must be in lower case.
   */
  static parse(pattern: string, ignoreCase: boolean): Glob | string {
    const parts: Part[] = [];
    let tokens: Token[] = [];
    for (let at = 0; at < pattern.length; at++) {
      const isEscaped = pattern[at] === "\\";
      if (isEscaped && ++at === pattern.length) return "it ends in a backslash";
      const character = pattern.charAt(at);
      if (character === "/") {
        parts.push(partOf(tokens));
        tokens = [];
      } else if (isEscaped) tokens.push(character);
      else if (character === "[") {
        const found = readClass(pattern, at + 1, ignoreCase);
        if (typeof found === "string") return found;
        tokens.push(found.token);
        at = found.end;
      } else tokens.push(character === "*" ? ANY : character === "?" ? ANY_CHARACTER : character);
    }
    const last = partOf(tokens);
    // `out/**` matches the folder's contents but not the folder itself.
    return new Glob(last === ANY ? [...parts, ANY, [ANY]] : [...parts, last]);
  }

  /** A lookup key that `keysOf` returns for every path that this glob matches. */
  get key(): string {
    const name = this.parts.findLast((part) => typeof part === "string");
    const last = this.parts.at(-1);
    if (name !== undefined || typeof last !== "object") return name ?? "";
    const end = last.slice(last.findLastIndex((token) => typeof token !== "string") + 1);
    return fromLastDot(end.join(""));
  }

  matches(names: readonly string[]): boolean {
    return fitsAll(this.parts, names, fitsName);
  }

  /** Whether the glob matches the path or a folder above it. */
  covers(names: readonly string[]): boolean {
    return fitsAll([...this.parts, ANY], names, fitsName);
  }

  /** Whether the glob could match something below the folder with these segments. */
  reachesInto(names: readonly string[]): boolean {
    for (const [depth, name] of names.entries()) {
      const part = this.parts[depth];
      if (part === ANY) return true;
      if (part === undefined || !fitsName(part, name)) return false;
    }
    return this.parts.length > names.length;
  }
}

/**
 * Returns a path's lookup keys: its segments, its extension, and the empty key for
 * patterns that contain neither.
 */
export function keysOf(names: readonly string[]): string[] {
  const extension = fromLastDot(names.at(-1) ?? "");
  return extension === "" ? ["", ...names] : ["", extension, ...names];
}

function fromLastDot(name: string): string {
  const dot = name.lastIndexOf(".");
  return dot < 0 ? "" : name.slice(dot);
}

function partOf(tokens: readonly Token[]): Part {
  if (tokens.every((token) => typeof token === "string")) return tokens.join("");
  return tokens.length > 1 && tokens.every((token) => token === ANY) ? ANY : tokens;
}

/** `start` follows the `[`, and `end` is the index of the `]`. */
function readClass(
  pattern: string,
  start: number,
  ignoreCase: boolean,
): { token: CharacterClass; end: number } | string {
  const isNegated = pattern[start] === "!" || pattern[start] === "^";
  const first = start + Number(isNegated);
  let ranges = "";
  /** The character that a `-` would start a range from. */
  let low = "";
  for (let at = first; at < pattern.length; at++) {
    if (pattern[at] === "]" && at > first) return { token: { ranges, isNegated }, end: at };
    NAMED_CLASS.lastIndex = at;
    const name = NAMED_CLASS.exec(pattern)?.[1];
    if (name !== undefined) {
      const named = NAMED_RANGES.get(ignoreCase && name === "upper" ? "lower" : name);
      if (named === undefined) return `there is no class [:${name}:]`;
      [ranges, low, at] = [ranges + named, "", NAMED_CLASS.lastIndex - 1];
      continue;
    }
    const isRange: boolean = pattern[at] === "-" && low !== "" && pattern[at + 1] !== "]";
    if (isRange) at++;
    if (pattern[at] === "\\") at++;
    const character = pattern.charAt(at);
    ranges += (isRange ? low : character) + character;
    low = isRange ? "" : character;
  }
  return "its [ is never closed";
}

function fitsName(part: Exclude<Part, typeof ANY>, name: string): boolean {
  return typeof part === "string" ? part === name : fitsAll(part, name, fitsCharacter);
}

function fitsCharacter(token: Exclude<Token, typeof ANY>, character: string): boolean {
  if (typeof token === "string") return token === character;
  const { ranges, isNegated } = token;
  for (let at = 0; at < ranges.length; at += 2)
    if (ranges.charAt(at) <= character && character <= ranges.charAt(at + 1)) return !isNegated;
  return isNegated;
}

/** Only the latest `ANY` ever needs to backtrack, so the work is at most the product of the two lengths. */
function fitsAll<T>(
  pattern: readonly (T | typeof ANY)[],
  items: ArrayLike<string>,
  fits: (wanted: T, item: string) => boolean,
): boolean {
  let next = 0;
  let afterAny = -1;
  let taken = 0;
  for (let at = 0; at < items.length; ) {
    const wanted = pattern[next++];
    if (wanted === ANY) {
      afterAny = next;
      taken = at;
    } else if (wanted !== undefined && fits(wanted, items[at] as string)) at++;
    else if (afterAny < 0) return false;
    else {
      next = afterAny;
      at = ++taken;
    }
  }
  while (pattern[next] === ANY) next++;
  return next === pattern.length;
}
