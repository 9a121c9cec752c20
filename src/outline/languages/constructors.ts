import type { CodeSymbol } from "../../core/outline.js";
import type { Notation } from "../notation.js";

/** Whether a parameter in a type's first parameter list declares a property. */
type PropertyTest = (parameter: string, type: CodeSymbol) => boolean;

/** Matches strings, operators that contain an angle bracket, brackets and separators. */
const TOKEN = /"(?:[^"\\]|\\.)*"|[-=]>|<:| [<>=][<>:=%]* | extends |[()[\]<>{},:]/g;

/**
 * Wraps the notation of a language whose constructor parameters can be
 * properties, so that a map shows each once.
 */
export function withParameterProperties(notation: Notation, isProperty: PropertyTest): Notation {
  return {
    ...notation,
    line: (symbol, setting) => {
      const isOpen = setting.members === "shown" && symbol.kind !== "block";
      const signature = isOpen ? withoutProperties(symbol, isProperty) : symbol.signature;
      return notation.line({ ...symbol, signature }, setting);
    },
  };
}

/** Turns `class Cart(val id: Int, val items: Items, tax: Int)` into `class Cart(…, tax: Int)`. */
function withoutProperties(type: CodeSymbol, isProperty: PropertyTest): string {
  const { signature } = type;
  const [open, ...ends] = parameterBounds(type);
  if (open === undefined) return signature;
  const shown: string[] = [];
  let start = open;
  for (const end of ends) {
    const parameter = signature.slice(start + 1, end).trim();
    const isLeftOut = end === signature.length || (parameter !== "" && isProperty(parameter, type));
    if (!isLeftOut) shown.push(parameter);
    else if (shown.at(-1) !== "…") shown.push("…");
    start = end;
  }
  return `${signature.slice(0, open)}(${shown.join(", ")})${signature.slice(start + 1)}`;
}

/**
 * Returns the offsets of the first parameter list's brackets and commas. A truncated list
 * closes at the signature's end.
 */
function parameterBounds({ signature, name }: CodeSymbol): number[] {
  const nameStart = signature.indexOf(` ${name}`);
  const bounds: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of signature.matchAll(TOKEN)) {
    if (depth === 0 && index > nameStart) {
      if (token === ":" || token === " extends ") return [];
      if (token === "(" && !/@[\w.]+$/.test(signature.slice(0, index))) bounds.push(index);
    }
    if (depth === 1 && bounds.length > 0) {
      if (token === ")") return [...bounds, index];
      if (token === ",") bounds.push(index);
    }
    if (/^[([<{]$/.test(token)) depth++;
    else if (/^[)\]>}]$/.test(token)) depth--;
  }
  return signature.endsWith("…") && bounds.length > 0 ? [...bounds, signature.length] : [];
}
