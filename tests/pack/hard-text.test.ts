import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { parseXml } from "../support/parsers.js";
import { folder, newService, packOf, stubs } from "../support/workspace.js";

const count = (text) => encode(text, { disallowedSpecial: new Set() }).length;

test("long paths and Japanese keep to a small budget, and what is left out is listed", async () => {
  const paths = Array.from(
    { length: 300 },
    (_, at) => `${"a-folder-with-a-long-name/".repeat(4)}note-${at}.txt`,
  );
  const files = { ...stubs(...paths), "在庫.txt": "在庫を確認して、注文の送料を計算します。\n".repeat(150) };
  const [service, { root }] = [newService(), folder(files)];
  for (const format of ["xml", "markdown", "plain"]) {
    const request = { format, maxTokens: 1000, files: Object.keys(files) };
    const { text, selectedFiles, metadata } = await service.generateContext(root, request);
    expect(metadata).toMatchObject({ totalTokens: count(text), tokenizer: "o200k_base" });
    expect(metadata.totalTokens).toBeLessThanOrEqual(1000);
    const told = [...selectedFiles.filter(({ whole }) => whole), ...metadata.omitted].map(({ path }) => path);
    expect(told.sort()).toEqual(Object.keys(files).sort());
  }
});

test("a tokenizer's control token is shown and counted as text", async () => {
  const content = 'const STOP = "<|endoftext|>";\n';
  const { text, selectedFiles } = await packOf(folder({ "stop.txt": content }));
  expect(selectedFiles).toMatchObject([{ content, tokens: count(content) }]);
  expect(text).toContain(content);
});

test("files that are one long run of characters are packed whole", async () => {
  const files = {
    "a.txt": "z".repeat(200_000),
    "b.txt": "=".repeat(200_000),
    "c.txt": "运费".repeat(10_000),
  };
  const { selectedFiles } = await packOf(folder(files), { maxTokens: "none" });
  expect(Object.fromEntries(selectedFiles.map(({ path, content }) => [path, content]))).toEqual(files);
  expect(selectedFiles.every(({ tokens }) => tokens > 1000)).toBe(true);
});

test("what XML's escaping adds is within the budget", async () => {
  const workspace = folder({ "r&d.txt": "a < b && c </file> ]]>]]>]]> \x1b\n".repeat(200) });
  const { text } = await packOf(workspace, { files: ["r&d.txt"], maxTokens: 1000 });
  expect(parseXml(text).find(({ name }) => name === "file")?.text).toContain("</file> ]]>]]>]]> ␛\n");
  expect(count(text)).toBeLessThanOrEqual(1000);
});
