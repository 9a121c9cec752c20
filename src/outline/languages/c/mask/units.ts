import type { Code } from "./code.js";

/** One piece of a declaration, before its value or body. */
export interface Unit {
  role: "name" | "type" | "qualifier" | "annotation" | "pointer" | "group" | "other";
  from: number;
  to: number;
  /** The last word of a name. */
  word: string;
  /** The `(` right after a name. `to` lies past its `)`. */
  call?: number;
  /** The `{` of a struct, class, union or enum. */
  body?: number;
  /** The word `operator`. */
  operator?: number;
  /** Whether the name needs no return type, like an operator, a destructor or `Cart::Cart`. */
  isSpecial?: boolean;
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const TYPES = words("void char short int long float double signed unsigned bool auto");
const QUALIFIERS = words("const volatile static extern inline register typedef constexpr thread_local");
const CPP_QUALIFIERS = words("virtual explicit friend mutable consteval constinit noexcept throw typename");
const TAGS = words("struct union enum");
const ANNOTATIONS = words(
  "__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ _Pragma __pragma __extension__ " +
    "restrict __restrict __restrict__ __inline __inline__ __forceinline _Noreturn _Thread_local __thread " +
    "_Complex _Nonnull _Nullable __cdecl __stdcall",
);

export function isTag(code: Code, at: number): boolean {
  return TAGS.has(code.text(at)) || (code.isCpp && code.text(at) === "class");
}

/** Whether only a declaration can have this word. */
export function isSpecifier(code: Code, at: number): boolean {
  const word = code.text(at);
  return (
    TYPES.has(word) || QUALIFIERS.has(word) || isTag(code, at) || (code.isCpp && CPP_QUALIFIERS.has(word))
  );
}

/**
 * Scores how much a word looks like a real name and not a macro: 0 for `EXPORT`, 1
 * for `__init`, and 2 otherwise.
 */
export function plainness(word: string): number {
  if (word.length > 2 && !/[a-z]/.test(word)) return 0;
  return /^(?:__|_[A-Z]\w*_$|absl_n)/.test(word) ? 1 : 2;
}

/** Returns the last of the units that look most like real names. */
export function plainest(units: readonly Unit[]): Unit | undefined {
  return units.toSorted((a, b) => plainness(a.word) - plainness(b.word)).at(-1);
}

export function readUnit(code: Code, from: number): Unit {
  const word = code.text(from);
  const unit: Unit = { role: "other", from, to: code.after(from), word };
  const hasCall = code.opens(from + 1, "(");
  if (word === "*" || word === "&" || word === "&&") unit.role = "pointer";
  else if (code.opens(from, "(")) unit.role = "group";
  else if (word === "[" && code.text(from + 1) === "[") unit.role = "annotation";
  else if (TYPES.has(word)) unit.role = "type";
  else if (ANNOTATIONS.has(word) || (isSpecifier(code, from) && !isTag(code, from))) {
    unit.role = ANNOTATIONS.has(word) ? "annotation" : "qualifier";
    const takesCall = unit.role === "annotation" ? !word.endsWith("call") : CPP_QUALIFIERS.has(word);
    if (hasCall && takesCall && code.text(from + 2) !== "*")
      [unit.call, unit.to] = [from + 1, code.after(from + 1)];
  } else if (code.isWord(from) || (code.isCpp && (word === "::" || word === "~"))) readName(code, unit);
  return unit;
}

/** As in `::shop::Cart<Item>::operator+=(…)`. */
function readName(code: Code, unit: Unit): void {
  let at = unit.from + Number(unit.word === "::");
  unit.role = "name";
  for (let previous = ""; ; previous = unit.word) {
    const isDestructor = code.text(at) === "~";
    if (isDestructor || (previous && code.text(at) === "template")) at++;
    // The class of a pointer to a member.
    if (code.text(at) === "*") unit.role = "annotation";
    if (!code.isWord(at)) break;
    unit.word = code.text(at++);
    unit.isSpecial = isDestructor || unit.word === previous;
    if (!code.isCpp) break;
    if (unit.word === "operator") {
      unit.isSpecial = true;
      [unit.operator, at] = [at - 1, endOfOperator(code, at)];
      break;
    }
    if (code.opens(at, "<")) {
      code.hideInside(at);
      at = code.after(at);
    }
    if (code.text(at) !== "::") break;
    at++;
  }
  unit.to = Math.max(at, unit.from + 1);
  // In `Item (*next)(void)` the brackets do not belong to the name.
  const isDeclarator = code.isOneOf(code.after(at), "([") && !unit.isSpecial && holdsPointer(code, at);
  if (code.opens(at, "(") && !isDeclarator) [unit.call, unit.to] = [at, code.after(at)];
}

function holdsPointer(code: Code, open: number): boolean {
  return code.opens(open, "(") && (code.text(code.after(open)) === "(" || code.isOneOf(open + 1, "*&"));
}

function endOfOperator(code: Code, from: number): number {
  const start = code.text(from) === "(" ? from + 2 : from;
  let at = start;
  while (at < start + 40 && at < code.tokens.length && !code.isOneOf(at, "(;{}")) at = code.after(at);
  return at;
}
