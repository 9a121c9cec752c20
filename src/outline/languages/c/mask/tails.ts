import type { Bodies } from "./bodies.js";
import type { Code } from "./code.js";
import { simplifyUnits } from "./declarators.js";
import { readHead } from "./heads.js";
import { partsOf } from "./parts.js";

/**
 * Simplifies a function's trailing return type, constraint and initialisers, and
 * returns the index after them.
 */
export function simplifyTail(code: Code, from: number, to: number): number {
  let at = from;
  if (code.text(at) === "->") {
    const { units, end } = readHead(code, at + 1, to);
    simplifyUnits(code, units, { type: partsOf(code, units, undefined).type, name: undefined });
    at = end;
  }
  if (code.text(at) === "requires") {
    const end = code.find("{;=:", at, to);
    code.hide(at, end);
    at = end;
  }
  return code.isCpp && code.text(at) === ":" ? simplifyInitialisers(code, at + 1, to) : at;
}

/** Only the first initialiser is kept, to show where the signature ends. */
function simplifyInitialisers(code: Code, from: number, to: number): number {
  const first = code.find("({;", from, to);
  let body = code.find("{;", code.after(first), to);
  while (code.text(body) === "{" && (code.isWord(body - 1) || code.text(body - 1) === ">"))
    body = code.find("{;", code.after(body), to);
  code.hide(from, body);
  code.mark(from, "x");
  code.mark(first, "(");
  code.mark(code.after(first) - 1, ")");
  return body;
}

/**
 * The grammar misreads `= default` and `= delete` outside a class, so they and `= 0` are disguised as a body.
 */
export function simplifyClause(code: Code, equals: number, end: number): void {
  code.hide(equals, end);
  if (code.text(end) !== ";" || !code.isCpp) return;
  code.mark(equals, "{");
  code.mark(end, "}");
}

/** Reduces each enumerator to its name and value, and hides the macros that expand to several enumerators. */
export function simplifyEnum(code: Code, open: number, bodies: Bodies): void {
  const close = code.after(open) - 1;
  for (let from = open + 1; from < close; ) {
    const to = code.find(",", from, close);
    const equals = code.find("=", from, to);
    let name = from;
    while (name < equals && code.opens(name + 1, "(")) name = code.after(name + 1);
    if (name < equals && code.isWord(name)) {
      code.hide(from, name);
      code.hide(name + 1, equals);
      bodies.expression(equals + 1, to);
    } else code.hide(from, Math.min(close, to + 1));
    from = to + 1;
  }
}
