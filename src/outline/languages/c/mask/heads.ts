import type { Code } from "./code.js";
import { isTag, plainest, plainness, readUnit, type Unit } from "./units.js";

/** A declaration up to its value, its body, or the end of its first declarator. */
export interface Head {
  units: Unit[];
  /** The index of the token that ends the head. */
  end: number;
}

/** No real declaration has more units, and the limit keeps the time linear on a run of bare words. */
const MAX_UNITS = 40;
/** The most tokens that are searched ahead. */
export const MAX_HEAD = 400;
/** Words that start a declaration of another shape, and so end any macros before them. */
const STARTERS = new Set(["namespace", "template", "using", "public", "protected", "private", "requires"]);

export function readHead(code: Code, from: number, to: number): Head {
  const units: Unit[] = [];
  let at = from;
  while (at < to && units.length < MAX_UNITS && !code.isOneOf(at, ";{}=:,")) {
    const word = code.text(at);
    const isLinkage = word === "extern" && code.token(at + 1).kind === "literal";
    if (word === "->" || isLinkage || (code.isCpp && STARTERS.has(word))) break;
    const unit = isTag(code, at) ? readTagged(code, at, to) : readUnit(code, at);
    units.push(unit);
    at = unit.to;
    const body = unit.call && !code.isCpp ? oldStyleBody(code, unit.call, to) : undefined;
    if (body) units.push({ role: "annotation", from: at, to: body, word: "" });
    at = body ?? at;
  }
  return { units, end: Math.min(at, to) };
}

/** Finds the `{` of an old-style definition such as `int add(a, b) int a; int b; {`. */
function oldStyleBody(code: Code, open: number, to: number): number | undefined {
  const next = code.after(open);
  if (!code.isWord(next) || !code.isWord(open + 1) || !code.isOneOf(open + 2, ",)")) return undefined;
  const body = code.find("{(", next, Math.min(to, next + MAX_HEAD));
  return code.text(body) === "{" && code.text(body - 1) === ";" ? body : undefined;
}

/** `struct Item`, or all of `class EXPORT Cart final : public Base {…}`. */
function readTagged(code: Code, from: number, to: number): Unit {
  const inner: Unit[] = [];
  let at = from + (code.text(from) === "enum" && isTag(code, from + 1) ? 2 : 1);
  while (at < to && inner.length < 8 && !isTag(code, at)) {
    const unit = readUnit(code, at);
    if (unit.role !== "name" && unit.role !== "annotation") break;
    inner.push(unit);
    at = unit.to;
  }
  const names = inner.filter(({ role, call, word }) => role === "name" && !call && word !== "final");
  const hasBases =
    code.text(at) === ":" &&
    (code.isWord(at + 1) || code.text(at + 1) === "::") &&
    (names.length < 2 || code.isCpp);
  const body = hasBases ? code.find("{;", at, Math.min(to, at + MAX_HEAD)) : at;
  const isFunction = names.length > 0 && inner.at(-1)?.role === "name" && inner.at(-1)?.call !== undefined;
  const isVariable = names.filter(({ word }) => plainness(word) === 2).length > 1;
  const isDefinition = code.opens(body, "{") && !isFunction && !isVariable;
  const isForward = names.length === 2 && code.text(from) === "class" && code.text(at) === ";";
  const name = isDefinition || isForward ? plainest(names) : (names[0] ?? inner[0]);
  const tagged: Unit = { role: "type", from, to: name?.to ?? at, word: name?.word ?? "" };
  if (isDefinition) [tagged.body, tagged.to] = [body, code.after(body)];
  for (const unit of inner) if (unit !== name && unit.to <= tagged.to) code.hide(unit.from, unit.to);
  if (hasBases && code.text(from) === "enum") {
    tagged.to = Math.max(tagged.to, body);
    code.hide(at, body);
  } else if (isDefinition && hasBases) simplifyBases(code, at + 1, body);
  return tagged;
}

function simplifyBases(code: Code, from: number, to: number): void {
  for (let at = from; at < to; ) {
    const { call, to: next } = readUnit(code, at);
    if (call) {
      // A macro or `decltype` is disguised as a plain name.
      code.hide(call, next);
      code.mark(at, "T");
    }
    at = next;
  }
}
