import { extensionOf } from "../../core/paths.js";
import { singular } from "../../outline/frameworks/inflections.js";
import { partsOfWord } from "../../text/terms.js";

/** These words say what kind of thing a feature or a file is, but do not identify it. */
const KINDS = new Set(
  `one feature integration provider notification notifier channel endpoint api route router routing url controller
  handler service repository store model entity schema query migration form page view screen dialog modal button table
  list component module package plugin editor driver adapter backend command job test spec use add edit create update
  delete new show index main init mod lib app src code content data type util helper template static js css id`.split(
    /\s+/,
  ),
);

function isKind(word: string): boolean {
  return KINDS.has(singular(word.toLowerCase())) || KINDS.has(word.toLowerCase()) || /^\d+$/.test(word);
}

/** Finds a feature's name in paths and code, in any case, singular or plural, with or without separators. */
export class FeatureName {
  /** Text that every spelling of the name contains, in lower case. */
  readonly literal: string;
  readonly #pattern: RegExp;

  private constructor(readonly words: readonly string[]) {
    const parts = words.flatMap(partsOfWord).map((part) => part.toLowerCase());
    const last = singular(parts.pop() ?? "");
    const [root, ending] = /[^aeiou]y$/.test(last) ? [last.slice(0, -1), "(?:y|ies)"] : [last, "(?:e?s)?"];
    this.literal = [...parts, root].reduce((a, b) => (b.length > a.length ? b : a));
    // Parts are letters or digits, so they need no escapes.
    this.#pattern = new RegExp([...parts, root].join("[-_ ]?") + ending, "giu");
  }

  /** Returns undefined if the words have no letters or digits. */
  static of(words: readonly string[]): FeatureName | undefined {
    return words.flatMap(partsOfWord).length > 0 ? new FeatureName(words) : undefined;
  }

  /** Drops the generic words at either end, so that "Gotify form" gives `Gotify`. */
  static ofSubject(words: readonly string[]): FeatureName | undefined {
    const isSpecific = (word: string): boolean => !isKind(word);
    return FeatureName.of(words.slice(words.findIndex(isSpecific), words.findLastIndex(isSpecific) + 1));
  }

  /** Uses the last path segment that is not generic, so that `segments/[id]/route.ts` gives `segments`. */
  static ofPath(path: string): FeatureName | undefined {
    const parts = path.slice(0, path.length - extensionOf(path).length).split("/");
    return parts
      .map((part) => FeatureName.ofSubject(partsOfWord(part)))
      .findLast((name) => name !== undefined);
  }

  get text(): string {
    return this.words.join(" ");
  }

  /** Yields the offsets at which the name occurs as whole words of a text or an identifier. */
  *offsetsIn(text: string): Generator<number> {
    for (const { 0: found, index } of text.matchAll(this.#pattern))
      if (isBoundary(text, index) && isBoundary(text, index + found.length)) yield index;
  }

  isIn(text: string): boolean {
    return !this.offsetsIn(text).next().done;
  }

  /** Whether a folder's name or the file's name starts with this name. */
  leads(path: string): boolean {
    return [...this.offsetsIn(path)].some((offset) => offset === 0 || path[offset - 1] === "/");
  }
}

function isBoundary(text: string, at: number): boolean {
  const [before, after] = [text.charAt(at - 1), text.slice(at, at + 2)];
  if (!/\p{L}/u.test(before) || !/^\p{L}/u.test(after)) return true;
  return /^\p{Lu}/u.test(after) && (/\p{Ll}/u.test(before) || /^.\p{Ll}/u.test(after));
}
