import type { Code } from "./code.js";
import { isAnnotation } from "./declarators.js";
import type { Head } from "./heads.js";
import type { Parts } from "./parts.js";
import { plainness, type Unit } from "./units.js";

const BRACKETING = /BEGIN|(?:^|_)(?:END|PUSH|POP)(?:_|$)|^Q_OBJECT$/;
/** A blank line, a comment or a directive. */
const BREAK = /\n[ \t]*\n|\/[/*]|#/;

/** Hides a macro that stands alone without a semicolon, and returns the index after it. */
export function endOfLoneMacro(code: Code, from: number, owner: string | undefined): number | undefined {
  const word = code.text(from);
  const hasCall = code.opens(from + 1, "(");
  if (!code.isWord(from) || word === owner || word === "operator" || (!hasCall && plainness(word) === 2))
    return undefined;
  const end = hasCall ? code.after(from + 1) : from + 1;
  if (!code.token(end).startsLine || code.isOneOf(end, "{:*")) return undefined;
  const isFollowedByCall =
    hasCall && code.opens(end + 1, "(") && plainness(code.text(end)) <= plainness(word);
  if (
    !isFollowedByCall &&
    !BRACKETING.test(word) &&
    !BRACKETING.test(code.text(end)) &&
    !BREAK.test(gapBefore(code, end))
  )
    return undefined;
  code.hide(from, end);
  return end;
}

/** Whether a head holds only macros, as `EXPORT(x)`, `FLAG(x).onUpdate(f)` and `TEST(a, b) SLOW {` do. */
export function isInvocation(code: Code, { units, end }: Head, { type, name }: Parts): boolean {
  // Text that is not a declaration must reach the parser, or it would be dropped silently.
  if (units.some(({ role, word }) => role === "other" && !/^[.[]$/.test(word))) return false;
  if (!name) return type?.role !== "type";
  if (!code.isOneOf(end, ";{=:,") && units.every(({ role, word }) => role === "name" && plainness(word) < 2))
    return true;
  const [first, second, third] = units;
  if (!first?.call || first !== type) return false;
  return second?.word === "." ? third?.call !== undefined : !name.call && code.text(end) === "{";
}

/** Turns the macros before a declaration into one comment, which is treated as its prefix after parsing. */
export function attachMacros(code: Code, units: readonly Unit[], parts: Parts): void {
  const kept = units.findIndex((unit) => !isAnnotation(unit, parts));
  const end = units[kept]?.from ?? 0;
  let from = end;
  while (from > (units[0]?.from ?? 0) && !BREAK.test(gapBefore(code, from))) from--;
  if (from === end || code.isInBody) return;
  code.masked.comment({ start: code.token(from).start, end: code.token(end - 1).end });
}

/** Turns `TEST(a, b) {` into `T f(    ) {`, if there is room. */
export function disguiseAsFunction(code: Code, from: number, open: number, body: number): boolean {
  const macro = code.token(open - 1);
  if (macro.text.length < 3) return false;
  code.hide(from, open);
  code.hideInside(open);
  code.hide(code.after(open), body);
  code.masked.write(macro.start, "T f");
  return true;
}

function gapBefore(code: Code, at: number): string {
  return code.masked.text.slice(code.token(at - 1).end, code.token(at).start);
}
