import type { Code } from "./code.js";
import { type Head, readHead } from "./heads.js";
import { type Parts, partsOf } from "./parts.js";
import type { Unit } from "./units.js";

/** Hides the units that are neither the type nor the name, and simplifies what is inside the rest. */
export function simplifyUnits(code: Code, units: readonly Unit[], parts: Parts): void {
  for (const unit of units) {
    const { role, from, to, call } = unit;
    if (isAnnotation(unit, parts)) code.hide(from, to);
    else if (unit === parts.name && role === "group") simplifyList(code, from, true);
    else if (role === "group") simplifyList(code, from);
    else if (call && unit === parts.name) {
      if (!holdsValues(code, call)) simplifyList(code, call);
    } else if (call) code.hide(call, to);
    // In `auto& [key, value]` the brackets declare names.
    else if (code.opens(from, "[") && (parts.name || parts.type?.word !== "auto")) code.hideInside(from);
    // Every operator is replaced by a plain name, since the grammar misreads several.
    if (call && unit.operator !== undefined)
      code.masked.fill({ start: code.token(unit.operator).start, end: code.token(call - 1).end }, "_");
    // Without its operand, the keyword must look like an ordinary name.
    if (unit === parts.type && /^(?:decltype|_Atomic)$/.test(unit.word)) code.mark(from, "T");
  }
}

/** Outside a struct, `Item (*next)(List *list);` would be read as a call. It becomes `Item *next;`. */
export function unwrapPointer(code: Code, { units, end }: Head, { type, name }: Parts): void {
  if (name?.role !== "group" || type?.role !== "name" || code.text(name.from + 1) !== "*") return;
  if (units.some(({ role }) => role === "qualifier")) return;
  code.hide(name.from, name.from + 1);
  code.hide(name.to - 1, end);
}

export function isAnnotation(unit: Unit, { type, name }: Parts): boolean {
  return unit.role === "annotation" || (unit.role === "name" && unit !== type && unit !== name);
}

/** Whether brackets after a name hold a constructor's arguments, as in `Timer timer(10)`. */
export function holdsValues(code: Code, open: number): boolean {
  const first = code.token(open + 1);
  if (code.isInBody) return true;
  if (first.kind === "word")
    return /^(?:new|true|false|nullptr)$/.test(first.text) || code.text(open + 2) === ".";
  return first.text === "[" ? code.text(open + 2) !== "[" : !/^(?:\)|::|\.\.\.)$/.test(first.text);
}

/** Simplifies the parameters in a pair of brackets or, if it `isTyped`, one declarator. */
export function simplifyList(code: Code, open: number, isTyped = false): void {
  const close = code.after(open) - 1;
  for (let from = open + 1; from < close; ) {
    const to = code.find(",", from, close);
    const { units, end } = readHead(code, from, to);
    simplifyUnits(code, units, partsOf(code, units, undefined, isTyped));
    // A default value.
    code.hide(end, to);
    from = to + 1;
  }
}

/** Reduces each template parameter to `T name`, which is enough to declare it. */
export function simplifyTemplate(code: Code, open: number): void {
  const close = code.after(open) - 1;
  for (let from = open + 1; from < close; ) {
    const to = code.find(",", from, close);
    const name = code.find("=", from, to) - 1;
    const isNamed = name > from && code.isWord(name) && code.text(name - 1) !== "::";
    code.hide(from, isNamed ? name : to);
    if (isNamed) code.hide(name + 1, to);
    code.mark(from, "T");
    from = to + 1;
  }
}
