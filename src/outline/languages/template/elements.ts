import { matchEnd, type Span } from "../../spans.js";

/** The span covers the attribute's value, without the quotes. */
export interface Attribute extends Span {
  name: string;
  nameStart: number;
}

/**
 * The span runs from the opening tag to the closing tag, or covers only the opening
 * tag if there is no closing one.
 */
export interface Element extends Span {
  name: string;
  attributes: Attribute[];
  /** The end offset of the opening tag. */
  contentStart: number;
}

const TAG = /<(\/?)([A-Za-z][\w.:-]*)/g;
/**
 * Template tags inside a value can hold quotes. Between attributes, such tags are read as more attributes.
 */
const ATTRIBUTE =
  /\s*((?:<%[^%]{0,400}%>|[^\s=<>"'])+|["'=])(?:\s*=\s*(?:"((?:\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|<%.{0,300}?%>|[^"{<]+|[{<])*)"?|'([^']*)'?|([^\s<>]+)))?/y;
const TAG_END = /\s*>/y;
const RAW = /^(?:script|style)$/;

/** Returns the elements of a text in source order. The text's comments must already be blanked. */
export function readElements(text: string): Element[] {
  const elements: Element[] = [];
  const open = new Map<string, Element[]>();
  TAG.lastIndex = 0;
  for (let match = TAG.exec(text); match; match = TAG.exec(text)) {
    const { 1: slash, 2: name = "", index: start } = match;
    if (slash) {
      const element = open.get(name)?.pop();
      if (element) element.end = start;
      continue;
    }
    const attributes: Attribute[] = [];
    let end = TAG.lastIndex;
    ATTRIBUTE.lastIndex = end;
    for (let found = ATTRIBUTE.exec(text); found; found = ATTRIBUTE.exec(text)) {
      const { 0: whole, 1: key = "", 2: double, 3: single, 4: bare } = found;
      const nameStart = end + whole.indexOf(key);
      end = ATTRIBUTE.lastIndex;
      const valueEnd = (double ?? single) === undefined ? end : end - 1;
      const value = double ?? single ?? bare ?? "";
      attributes.push({ name: key, nameStart, start: valueEnd - value.length, end: valueEnd });
    }
    const isEmpty = text[end - 1] === "/";
    end = Math.max(end, matchEnd(TAG_END, text, end));
    const element: Element = { name, attributes, start, end, contentStart: end };
    elements.push(element);
    TAG.lastIndex = end;
    if (isEmpty) continue;
    if (!open.get(name)?.push(element)) open.set(name, [element]);
    if (RAW.test(name)) TAG.lastIndex = (text.indexOf(`</${name}`, end) + 1 || text.length + 1) - 1;
  }
  return elements;
}
