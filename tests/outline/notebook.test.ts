import { expect, test } from "vitest";
import { analyse } from "../../src/indexer/analyse.js";
import { unpackOutline } from "../../src/store/packed-outline.js";
import { renderNotebook } from "../../src/text/notebook.js";
import { folder, packOf } from "../support/workspace.js";
import { outline } from "./helpers.js";

const code = (source) => ({ cell_type: "code", source, outputs: [{ text: ["printed zebra"] }] });
const prose = (source) => ({ cell_type: "markdown", source });
const rendered = (cells, metadata) => renderNotebook(JSON.stringify({ cells, metadata })).text;

test("cells are rendered in the percent format, without outputs, images or empty cells", () => {
  const image = `![a](data:image/png;base64,${"A".repeat(500)})`;
  expect(rendered([prose(["# Tax\r\n", "\n", image]), code([]), code("a = 1\n\n"), null])).toBe(
    "# %% [markdown]\n# # Tax\n#\n# ![a](data:image/png;base64,…)\n\n# %%\na = 1\n",
  );
  const old = { worksheets: [{ cells: [{ cell_type: "code", input: ["a = 1"] }] }] };
  expect(renderNotebook(JSON.stringify(old))).toEqual({ text: "# %%\na = 1\n" });
});

test("Python cells give symbols and imports, whatever magics stand among them", async () => {
  const text = rendered([
    code("%matplotlib inline\nimport numpy as np\n!pip install a \\\n  b"),
    code("%%bash\nfor a in *; do b=1; done"),
    code("%%time\nfiles = !ls\nif files:\n    %cd ..\nnp.sum?\n%timeit max(1,\n    2)"),
    prose("Not a doc."),
    code('def tax(n):\n    return ("""\n%s""" % n\n        != 1)'),
  ]);
  const { names, imported, symbol, problem } = await outline("a.ipynb", text);
  expect([names, imported, problem]).toEqual([["files", "tax"], ["numpy, * as np"], undefined]);
  expect(text.split("\n")[symbol("tax").line - 1]).toBe("def tax(n):");
  expect(symbol("tax").doc).toBeUndefined();
});

test("chunks follow cells", async () => {
  const text = rendered([prose("word ".repeat(80)), code(`def a():\n${"    b()\n".repeat(50)}`)]);
  expect((await outline("a.ipynb", text)).chunks).toMatchObject([
    { startLine: 1, type: "doc" },
    { startLine: 4, type: "function" },
  ]);
});

test("the cells of another kernel are shown, and not parsed", async () => {
  const text = rendered([code("a = function(x) { x }")], { kernelspec: { language: "R" } });
  expect(text).toBe("# kernel: R\n\n# %%\na = function(x) { x }\n");
  const { symbols, problem } = await outline("a.ipynb", text);
  expect([symbols, problem]).toEqual([[], undefined]);
});

test("packs, maps and searches see the rendering, and the same bytes under another name stay JSON", async () => {
  const json = JSON.stringify({ cells: [code("def tax():\n    pass")] });
  const workspace = folder({ "a.ipynb": json, "b.json": json });
  const { text } = await packOf(workspace);
  expect(text).toContain("# %%\ndef tax():\n    pass\n");
  expect(text.match(/zebra/g)).toHaveLength(1);
  const found = async (task) => (await packOf(workspace, { task })).selectedFiles.map(({ path }) => path);
  expect(await found("zebra")).toEqual(["b.json"]);
  expect(await found("tax")).toContain("a.ipynb");
});

test.each([
  ['{"cells": [', "not valid JSON"],
  ["null", "no list of cells"],
])("%s is reported, and its text is left out", async (json, problem) => {
  const workspace = folder({ "a.ipynb": json });
  const { text, metadata } = await packOf(workspace, { files: ["a.ipynb"] });
  expect(text).not.toContain(json);
  expect(metadata.warnings.join()).toContain(problem);
  const { outline } = await analyse({ bytes: Buffer.from(json), encoding: "utf-8", grammar: "notebook" });
  expect(unpackOutline(outline).value.problem).toContain(problem);
});
