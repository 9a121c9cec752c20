import { Parser } from "commonmark";
import { SaxesParser } from "saxes";

/** Every element of a document, by a conforming parser that throws on any fault. */
export function parseXml(text: string) {
  const elements: { name: string; attributes: Record<string, string>; text: string }[] = [];
  const open: typeof elements = [];
  const append = (content: string) => {
    const element = open.at(-1);
    if (element) element.text += content;
  };
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    const element = { name, attributes: { ...attributes }, text: "" };
    elements.push(element);
    open.push(element);
  });
  parser.on("closetag", () => open.pop());
  parser.on("text", append);
  parser.on("cdata", append);
  parser.write(text).close();
  return elements;
}

/** The top-level blocks of a document, by the CommonMark reference parser. */
export function parseMarkdown(text: string) {
  const blocks: { type: string; text: string }[] = [];
  for (let node = new Parser().parse(text).firstChild; node; node = node.next) {
    let content = node.literal ?? "";
    for (let child = node.firstChild; child; child = child.next)
      content += child.literal ?? `<${child.type}>`;
    blocks.push({ type: node.type, text: content });
  }
  return blocks;
}
