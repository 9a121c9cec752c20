import { type Span, sortSpans } from "../../spans.js";
import type { Element } from "./elements.js";
import type { Engine } from "./engine.js";

/** A span of code in a template. */
export interface Code extends Span {
  /** The offset of the code's delimiter or attribute name. */
  headStart: number;
  /** The span in which the variables that the code declares can be used. */
  scope: Span;
}

/** Each unclosed delimiter costs a search, so a text with more than this is not treated as a template. */
const MAX_UNCLOSED = 20;

/**
 * Replaces the spans with spaces, keeping the text's length and lines. The spans must be sorted and disjoint.
 */
export function blank(text: string, spans: readonly Span[]): string {
  let result = "";
  for (const { start, end } of spans)
    result +=
      text.slice(result.length, start) +
      text.slice(start, end).replace(/[^\n]+/g, (line) => " ".repeat(line.length));
  return result + text.slice(result.length);
}

export function withoutComments(text: string, { comments }: Pick<Engine, "comments">): string {
  return comments.reduce((rest, [open, close]) => {
    const spans: Span[] = [];
    for (let start = rest.indexOf(open); start >= 0; ) {
      const end = rest.indexOf(close, start + open.length);
      if (end < 0) break;
      spans.push({ start, end: end + close.length });
      start = rest.indexOf(open, end + close.length);
    }
    return blank(rest, spans);
  }, text);
}

/**
 * Finds the code between delimiters and in attributes, in source order.
 * `unclosed` is where the search gave up.
 */
export function findCode(
  text: string,
  elements: readonly Element[],
  engine: Engine,
): { code: Code[]; unclosed: number | undefined } {
  const { code, unclosed } = delimitedCode(text, engine);
  for (const element of engine.attributes ? elements : []) {
    for (const { name, nameStart, start, end } of element.attributes)
      if (engine.attributes?.test(name, element))
        code.push({ start, end, headStart: nameStart, scope: element });
  }
  let reached = 0;
  const apart = sortSpans(code).filter(({ start, end }) => {
    const isApart = start >= reached;
    if (isApart) reached = end;
    return isApart;
  });
  return { code: apart, unclosed };
}

function delimitedCode(text: string, { delimiters, blocks }: Engine): ReturnType<typeof findCode> {
  const code: Code[] = [];
  if (delimiters.length === 0) return { code, unclosed: undefined };
  const opener = new RegExp(delimiters.map(([open]) => `(${open.source})`).join("|"), "g");
  const open: Span[] = [];
  const unclosed: number[] = [];
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const start = opener.lastIndex;
    const [, close = ""] = delimiters[match.indexOf(match[0], 1) - 1] ?? [];
    const end = typeof close === "string" ? text.indexOf(close, start) : close(text, start);
    if (end < 0) {
      if (unclosed.push(start) > MAX_UNCLOSED) return { code, unclosed: unclosed[0] };
      continue;
    }
    opener.lastIndex = end;
    const rest: Span = { start: end, end: text.length };
    if (blocks?.[0].test(text.slice(start, end))) open.push(rest);
    else if (blocks?.[1].test(text.slice(start, end))) Object.assign(open.pop() ?? rest, { end });
    code.push({ start, end, headStart: match.index, scope: open.at(-1) ?? rest });
  }
  return { code, unclosed: undefined };
}
