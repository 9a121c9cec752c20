import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { BERT_WIDTH, writeTinyBert } from "../support/tiny-models.js";
import { folder, tempFolder } from "../support/workspace.js";

const built = (path: string) => JSON.stringify(pathToFileURL(packageFile(`dist/${path}`)).href);

/** Embeds each text in a process that never closes its model, and that finds `native` as onnxruntime-node. */
function embedInProcess(texts: string[], native?: string, afterwards = "") {
  const modules = folder(native === undefined ? {} : { "onnxruntime-node/index.js": native });
  const script = `
    import { Run } from ${built("core/run.js")};
    import { folderFiles } from ${built("models/files/folder-files.js")};
    import { loadTransformer } from ${built("models/neural/transformer.js")};
    const run = new Run();
    const files = folderFiles(${JSON.stringify(writeTinyBert(tempFolder()))});
    const embedder = await loadTransformer(files, { queryPrefix: "", documentPrefix: "" }, run);
    const results = [];
    for (const text of ${JSON.stringify(texts)})
      results.push(await embedder.embedQuery(text, run).then((vector) => [...vector], (error) => error.message));
    console.log(JSON.stringify({ results, warnings: run.warnings }));
    ${afterwards}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    env: { ...process.env, NODE_PATH: modules.root },
    encoding: "utf8",
    timeout: 100_000,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return JSON.parse(stdout);
}

/** Gives [0, 1] for any text, but ends its thread on one of two tokens. */
const STAND_IN = `
  exports.Tensor = class { constructor(type, data) { this.data = data; } };
  const run = async ({ input_ids }) => {
    if (input_ids.data.length === 4) process.exit(7);
    return { last_hidden_state: { dims: [1, 1, 2], data: Float32Array.of(0, 5) } };
  };
  exports.InferenceSession = { create: async () => ({ inputNames: ["input_ids"], run }) };`;

test("an idle model lets the process end, and prints nothing", () => {
  const { results, warnings } = embedInProcess(["a"]);
  expect(results[0]).toHaveLength(BERT_WIDTH);
  expect(warnings).toEqual([]);
});

test("the native runtime is used where it is installed", () => {
  expect(embedInProcess(["a"], STAND_IN)).toEqual({ results: [[0, 1]], warnings: [] });
});

test.each([
  'throw new Error("no binary for this system");',
  'exports.InferenceSession = { create: () => Promise.reject(new Error("no binary for this system")) };',
])("a native runtime that fails gives way to WebAssembly, with a warning: %s", (native) => {
  const { results, warnings } = embedInProcess(["a"], native);
  expect(results[0]).toHaveLength(BERT_WIDTH);
  expect(warnings).toEqual([expect.stringContaining("failed to load (no binary for this system)")]);
});

test("a lost thread fails one text, and the next loads the model again", () => {
  const { results } = embedInProcess(["a b", "a"], STAND_IN);
  expect(results).toEqual([expect.stringContaining("exited with code 7"), [0, 1]]);
});

test("an exit waits for the native call in progress", () => {
  const marks = folder();
  const [began, ended] = ["began", "ended"].map((name) => JSON.stringify(marks.at(name)));
  const slow = STAND_IN.replace(
    "process.exit(7);",
    `{
      require("node:fs").writeFileSync(${began}, "");
      await require("node:timers/promises").setTimeout(300);
      require("node:fs").writeFileSync(${ended}, "");
    }`,
  );
  const exit = `
    const { existsSync } = await import("node:fs");
    embedder.embedQuery("a b", run);
    setInterval(() => existsSync(${began}) && process.exit(0), 5);`;
  embedInProcess([], slow, exit);
  expect(existsSync(marks.at("ended"))).toBe(true);
});
