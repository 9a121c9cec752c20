import { MAX_NAME } from "../definitions.js";
import { matchEnd, type Span } from "../spans.js";
import type { Syntax } from "./syntax.js";

/** A name in code. */
export interface Word {
  name: string;
  start: number;
  /**
   * The word before the accessor. It is `null` after any other expression, and
   * undefined when there is no accessor.
   */
  receiver: Word | null | undefined;
  /** The next word in the chain. */
  member: Word | undefined;
  isCalled: boolean;
  /** See `Term`. */
  arity: number | undefined;
  /** The place where the type of the word's value is written, as in `inject(Cart)`. */
  yields: Span | undefined;
  /** The term for the word's value, once `Terms` has found it. */
  value: number | undefined;
  /** The variable that a word without a receiver refers to, or null for none, once `Terms` has looked. */
  local: { source: Span | undefined } | null | undefined;
}

/** Every word is made here, so that all have one shape. */
export function wordAt(name: string, start: number, receiver?: Word | null): Word {
  return {
    name,
    start,
    receiver,
    member: undefined,
    isCalled: false,
    arity: undefined,
    yields: undefined,
    value: undefined,
    local: undefined,
  };
}

export interface Gap extends Span {
  /** Whether a chain can continue after the gap, as it can after a comment. */
  isBlank: boolean;
  /**
   * Set for an import or a Rust attribute. Its names are not mentions, but a framework reader may need them.
   */
  isCode?: boolean;
}

/** Type arguments between a name and its call, as in `parse<Item[]>(` and `parse::<u8>(`. */
const TYPE_ARGUMENTS = /(?:::)?<(?:[\w\s.,:'"<[\]{}?*]|>(?! ?\w)){0,200}?>(?=\()/y;
const NUMBER = /\d\w*/y;

/**
 * Finds the names outside the sorted gaps, and how they are chained. Calls and indexes do not break a chain:
 * in `a.b(x)[0].c`, `c` is a member of `b`. Scanning the text costs far less than capturing every identifier,
 * and needs almost no knowledge of the language. `visit` is also called for keywords.
 */
export function scanWords(
  text: string,
  gaps: readonly Gap[],
  syntax: Syntax,
  isKeyword: (name: string) => boolean,
  visit?: (name: string, start: number) => void,
): Word[] {
  const words: Word[] = [];
  /** `last` is the word that the text so far evaluates to, and `outer` saves it for each open bracket. */
  let last: Word | null = null;
  const outer: (Word | null)[] = [];
  const callees = new Map<number, Word>();
  let isMember = false;
  let nextGap = 0;

  for (let at = 0; at < text.length; ) {
    const gap = nextGap < gaps.length ? gaps[nextGap] : undefined;
    if (gap && gap.start <= at) {
      nextGap++;
      if (gap.end <= at) continue;
      at = gap.end;
      if (gap.isBlank) continue;
      last = null;
      isMember = false;
      continue;
    }
    const code = text.charCodeAt(at);
    if (code <= 32) {
      at++;
      continue;
    }
    let end = matchEnd(syntax.word, text, at);
    if (end > at) {
      const name = text.slice(at, end);
      if (name.length <= MAX_NAME) visit?.(name, at);
      const isName = name.length <= MAX_NAME && (isMember || !isKeyword(name));
      const receiver: Word | null | undefined = isMember ? last : impliedReceiver(name, at, syntax);
      last = isName ? wordAt(name, at, receiver) : null;
      if (last) {
        words.push(last);
        if (receiver) receiver.member = last;
        const call = callAfter(text, end);
        last.isCalled = call >= 0;
        if (call > end) callees.set(call, last);
      }
      isMember = false;
    } else if (matchEnd(syntax.accessor, text, at) > at) {
      end = syntax.accessor.lastIndex;
      // The last dot of `...rest` or `0..end` is not an accessor.
      isMember = text[at - 1] !== ".";
    } else {
      end = code >= 48 && code <= 57 ? matchEnd(NUMBER, text, at) : at + 1;
      const character = text[at];
      if (character === "(" || character === "[") outer.push(callees.get(at) ?? last);
      if (character === ")" || character === "]") last = outer.pop() ?? null;
      else if (character !== "?" && character !== "!") last = null;
      isMember = false;
    }
    at = end;
  }
  return words;
}

/** Returns the offset of the parenthesis that calls the name before `end`, or -1. */
function callAfter(text: string, end: number): number {
  const next = text.charAt(end);
  if (next === "(") return end;
  return next === "<" || next === ":" ? matchEnd(TYPE_ARGUMENTS, text, end) : -1;
}

/** A sigil listed in `self` makes the name a member of the instance, as in Ruby's `@total`. */
function impliedReceiver(name: string, start: number, { self }: Syntax): Word | undefined {
  const sigil = name.charAt(0);
  if (name.length < 2 || !self.includes(sigil)) return undefined;
  // No declaration starts inside this name.
  return wordAt(sigil, start + 1);
}
