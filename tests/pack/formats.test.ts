import fc from "fast-check";
import { expect, test } from "vitest";
import { FORMATS } from "../../src/pack/formats/registry.js";
import { parseMarkdown, parseXml } from "../support/parsers.js";
import { folder, packOf } from "../support/workspace.js";

const TRAPS = [
  "]]>",
  "]",
  ">",
  "</file>",
  "<![CDATA[",
  "&amp;",
  '"',
  "`",
  "```",
  "~~~",
  "\n",
  " ",
  "# ",
  "==== File: x ====",
  "===== ",
  "*",
  "\\",
  "é",
  "🚀",
];
const tricky = fc
  .array(fc.constantFrom(...TRAPS), { minLength: 1, maxLength: 10 })
  .map((parts) => parts.join(""));
const prompts = fc.record({
  path: tricky.map((name) => `${name}.ts`),
  body: tricky.map((text) => `${text}\n`),
  task: tricky.map((text) => `${text}\n`),
});

function check(format, assertion) {
  const property = fc.property(prompts, ({ path, body, task }) => {
    const block = { path, language: "typescript", body };
    assertion(
      FORMATS[format].render({
        sections: [],
        conventions: [],
        fileMap: body,
        about: [],
        packages: "",
        codeMap: [block],
        files: [block],
        omitted: body,
        task,
      }),
      { path, body, task },
    );
  });
  fc.assert(property, { seed: 49, numRuns: 400 });
}

test("an XML parser gets back every name and text", () =>
  check("xml", (text, { path, body, task }) => {
    const elements = parseXml(text);
    expect(elements.map(({ name }) => name).join()).toBe(
      "context,file_map,code_map,signatures,files,file,omitted,task",
    );
    expect(elements[5]).toEqual({ name: "file", attributes: { path }, text: `\n${body}` });
    expect(elements[7]?.text).toBe(`\n${task}`);
  }));

test("a Markdown parser gets back every name and text", () =>
  check("markdown", (text, { path, body, task }) => {
    const blocks = parseMarkdown(text);
    const textsOf = (type) => blocks.filter((block) => block.type === type).map((block) => block.text);
    expect(blocks).toHaveLength(12);
    expect(textsOf("code_block")).toEqual([body, body, body, body, task]);
    expect(textsOf("heading")[4]).toBe(path.includes("\n") ? JSON.stringify(path) : path);
  }));

test("in plain text no content passes for a heading", () =>
  check("plain", (text) => {
    const rule = text.slice(0, text.indexOf(" ") + 1);
    expect(text.split("\n").filter((line) => line.startsWith(rule))).toHaveLength(5);
  }));

test("control characters, which XML cannot hold, are replaced and reported", async () => {
  const content = 'a < b && c; "</file>]]>\x1b[0m<|endoftext|>"\n';
  const { text, selectedFiles, metadata } = await packOf(folder({ "r&d.txt": content }));
  expect(parseXml(text).at(-1)).toEqual({
    name: "file",
    attributes: { path: "r&d.txt" },
    text: `\n${content.replace("\x1b", "␛")}`,
  });
  expect(selectedFiles[0]?.content).toBe(content);
  expect(metadata.warnings).toEqual([expect.stringContaining("control characters")]);
});

test("line numbers are the file's own", async () => {
  const { text } = await packOf(folder({ "a.txt": "one\ntwo\n\nfour" }), {
    files: ["a.txt:2-"],
    lineNumbers: true,
    format: "plain",
  });
  expect(text).toContain("==== File: a.txt (lines 2-4) ====\n2| two\n3| \n4| four\n");
});

test("control characters in a task are reported too", async () => {
  const { text, metadata } = await packOf(folder({ "a.txt": "bell\n" }), { task: "a \x01 bell" });
  expect(parseXml(text).at(-1)?.text).toBe("\na ␁ bell\n");
  expect(metadata.warnings).toEqual([expect.stringContaining("control characters")]);
});
