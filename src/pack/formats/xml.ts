import { PACK_MARK } from "../../text/saved-pack.js";
import { type Block, endLine, type Format, NOTES, type Section } from "./format.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: XML 1.0 has no way to write these.
const ILLEGAL = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const CONTROL_PICTURES = 0x2400;

/** Replaces each control character with its Unicode picture, such as ␛, which still shows what was there. */
function legal(text: string): string {
  return text.replace(ILLEGAL, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
  });
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function attributes(values: Record<string, string | undefined>): string {
  const quote = (value: string): string =>
    legal(value).replace(
      /[&<>"\t\n\r]/g,
      (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`,
    );
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${quote(value)}"`))
    .join("");
}

/** CDATA, where it is needed, keeps code as it was written: a model would copy `&lt;` into its answer. */
function leaf(tag: string, values: Record<string, string | undefined>, text: string): string {
  const body = `\n${endLine(legal(text))}`;
  const content = /[<&]|]]>/.test(body) ? `<![CDATA[${body.replaceAll("]]>", "]]]]><![CDATA[>")}]]>` : body;
  return `<${tag}${attributes(values)}>${content}</${tag}>\n`;
}

function element(tag: string, { path, lines, within, body }: Block): string {
  return leaf(tag, { path, lines, in: within }, body);
}

function group(tag: string, note: string | undefined, children: readonly string[]): string {
  return children.length === 0 ? "" : `<${tag}${attributes({ note })}>\n${children.join("")}</${tag}>\n`;
}

function section({ name, note, body }: Section): string {
  return leaf(name.replaceAll(" ", "_"), { note }, body);
}

export const xml: Format = {
  section,
  block: (block) => element("file", block),
  label: ({ path, lines, within }) => `${attributes({ path, lines, in: within })}>`,
  alters: (text) => text.search(ILLEGAL) >= 0,
  render: ({
    sections,
    fileMap,
    about,
    packages,
    conventions,
    codeMap,
    files,
    omitted,
    guide,
    plan,
    notice,
    task,
  }) =>
    group("context", undefined, [
      ...sections.map(section),
      fileMap === undefined ? `<!-- ${PACK_MARK} -->\n` : leaf("file_map", { note: NOTES.fileMap }, fileMap),
      group(
        "about",
        undefined,
        about.map((block) => element("file", block)),
      ),
      packages && leaf("packages", {}, packages),
      group(
        "conventions",
        NOTES.conventions,
        conventions.map((block) => element("file", block)),
      ),
      group(
        "code_map",
        NOTES.codeMap,
        codeMap.map((block) => element("signatures", block)),
      ),
      group(
        "files",
        undefined,
        files.map((block) => element("file", block)),
      ),
      omitted && leaf("omitted", { note: NOTES.omitted }, omitted),
      guide ? leaf("guide", {}, guide) : "",
      plan ? leaf("plan", { note: NOTES.plan }, plan) : "",
      notice ? leaf("notice", {}, notice) : "",
      task && leaf("task", {}, task),
    ]),
};
