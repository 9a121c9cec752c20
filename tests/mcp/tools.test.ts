import { symlinkSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { describeFailure } from "../../src/mcp/advice.js";
import { runTool } from "../../src/mcp/run-tool.js";
import { streamableHandler } from "../../src/mcp/streamable.js";
import { INSTRUCTIONS, TOOLS } from "../../src/mcp/tools.js";
import { loadTokenizer } from "../../src/tokens/tokenizer.js";
import { folder, functions, newService, repository } from "../support/workspace.js";
import { connect, GENERATIONS } from "./clients.js";

const FILES = {
  "src/retry.ts": "export function retryUpload(times: number) {\n  return times;\n}\n",
  "src/main.ts":
    'import { retryUpload } from "./retry.js";\nexport function main() {\n  retryUpload(3);\n}\n',
};

/** The service may read any temporary folder, as the resident process may read any at all. */
async function agent({
  workspace = folder(FILES),
  roots = [workspace.root],
  name = "test",
  generation = GENERATIONS.current,
  service = newService(),
  model = undefined,
  cwd = undefined,
} = {}) {
  const warn = (message) => expect.fail(message);
  const handle = streamableHandler({
    roots,
    cwd,
    model,
    warn,
    carry: (...call) => runTool(service, ...call),
  });
  const fetch = (url, init) => handle(new Request(url, init), JSON.parse(init.body ?? "null"));
  const transport = new generation.Http(new URL("http://localhost/mcp"), { fetch });
  return { workspace, service, ...(await connect(generation, transport, name)) };
}

test("five read-only tools are listed in few tokens, with schemas that every client takes", async () => {
  const { tools } = await (await agent()).client.listTools();
  expect(tools.map(({ name, annotations }) => annotations.readOnlyHint && name)).toEqual([...TOOLS.keys()]);
  const sent = JSON.stringify(
    tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]),
  );
  expect((await loadTokenizer("o200k_base")).count(sent + INSTRUCTIONS)).toBeLessThan(1200);
  expect(sent).not.toMatch(/anyOf|\$ref|\$schema/);
  expect(INSTRUCTIONS.length).toBeLessThan(512);
});

test("each tool gives the service's text, with numbered source", async () => {
  const workspace = repository().commit(FILES);
  const { call, service } = await agent({ workspace });
  workspace.write({ "src/retry.ts": FILES["src/retry.ts"].replace("return times", "return times + 1") });
  const { root } = workspace;
  expect(await call("show", { targets: ["main"] })).toBe(
    (await service.show(root, { targets: ["main"] })).text,
  );
  const ends = { from: "main", to: "retryUpload" };
  expect(await call("trace", ends)).toBe((await service.trace(root, ends)).text);
  expect(await call("search", { query: "retryUpload", limit: 1 })).toMatch(/^src\/retry.ts:1-3 /);
  const packed = await call("pack", { task: "retry uploads" });
  expect(packed).toMatch(/^2\W+return times \+ 1;$/m);
  expect(packed).not.toMatch(/retry uploads|file_map/);
  expect(await call("review")).toMatch(/\+ +return times \+ 1;[\s\S]*src\/main.ts:3 /);
  expect(await call("show", { targets: ["retryUpload"], ref: "HEAD" })).toContain("return times;");
});

test("an editor's unsaved text does not move an agent's lines", async () => {
  const { call, service, workspace } = await agent();
  const unsaved = [{ path: "src/retry.ts", text: `\n\n${FILES["src/retry.ts"]}` }];
  await service.setWorkingSet(workspace.root, { unsaved });
  expect(await call("show", { targets: ["retryUpload"] })).toContain("src/retry.ts:1-3");
});

test("arguments are taken as models write them", async () => {
  const { call } = await agent();
  const loose = { targets: "main", budget: "2k", ref: "", workspace: null };
  expect(await call("show", loose)).toBe(await call("show", { targets: ["main"] }));
});

test("nothing outside the roots is read, however it is named", async () => {
  const outside = repository().commit({ "plans.ts": "export const takeover = 'hidden';\n" });
  const { result, workspace } = await agent();
  symlinkSync(outside.root, workspace.at("folder"));
  symlinkSync(outside.at("plans.ts"), workspace.at("file.ts"));
  const up = `../${basename(outside.root)}`;
  const folders = [outside.root, up, "..", "folder", "folder/..", `src/../${up}`, "/no/such/folder"];
  for (const name of folders) {
    const { content, isError } = await result("search", { query: "takeover", workspace: name });
    // `folder/..` is read as a path before any link is followed, and so is the root.
    if (name !== "folder/..")
      expect([isError, content[0].text]).toEqual([true, expect.stringContaining("outside")]);
    expect(JSON.stringify(content)).not.toContain("plans.ts");
  }
  for (const path of [outside.at("plans.ts"), `${up}/plans.ts`, "folder/plans.ts", "file.ts"]) {
    const results = [
      await result("show", { targets: [path] }),
      await result("pack", { paths: [path] }),
      await result("trace", { from: path, source: true }),
    ];
    expect(JSON.stringify(results)).not.toContain("hidden");
  }
  expect((await result("show", { targets: ["main"], workspace: "src" })).isError).toBe(false);
});

test("search lists every match of a regular expression, and says where it stopped", async () => {
  const { call } = await agent({ workspace: folder({ ...FILES, "many.txt": "retry later\n".repeat(300) }) });
  expect(await call("search", { query: "(?i)RETRYUPLOAD\\(", regex: true })).toBe(
    "src/main.ts\n3: retryUpload(3);\nsrc/retry.ts\n1: export function retryUpload(times: number) {\n",
  );
  expect(await call("search", { query: "later", regex: true, budget: 50 })).toMatch(
    /^many.txt\n(.*\n){3,12}\nwarning: .*`include`/,
  );
  expect(await call("search", { query: "later", regex: true, limit: 2 })).toMatch(
    /2: retry later\n\nwarning: [^\n]*`limit`[^\n]*$/,
  );
  expect(await call("search", { query: "later", regex: true, include: "src" })).toContain("No line matches");
  expect(await call("search", { query: "(", regex: true })).toMatch(/^error: .*`regex`/s);
});

test.each([{}, { regex: true }])("search %j counts for the model that the settings name", async (more) => {
  const workspace = folder({ "a.ts": functions("step", 60) });
  const service = newService({
    settingsFile: folder({ "user.yaml": "output: { model: claude }\n" }).at("user.yaml"),
  });
  const found = async (options) =>
    (await agent({ workspace, service, ...options })).call("search", {
      query: "step",
      limit: 60,
      budget: 200,
      ...more,
    });
  const [bySetting, byClaude, byGpt] = [
    await found({}),
    await found({ model: "claude" }),
    await found({ model: "gpt" }),
  ];
  expect(bySetting).toBe(byClaude);
  expect(bySetting.length).toBeLessThan(byGpt.length);
});

test("search gives one line of each lesser place, and show the relations of names only", async () => {
  const body = (name) => `export function ${name}() {\n  upload(1);\n  upload(2);\n  upload(3);\n}\n`;
  const files = Object.fromEntries([..."abcde"].map((name) => [`${name}.ts`, body(name)]));
  const { call } = await agent({ workspace: folder({ ...files, ...FILES }) });
  const places = (await call("search", { query: "upload", include: "?.ts" })).split("\n\n").slice(0, 5);
  expect(places.map((place) => place.split("\n").length - 1)).toEqual([3, 3, 3, 1, 1]);
  expect(await call("show", { targets: ["retryUpload"] })).toContain("callers: main");
  expect(await call("show", { targets: ["src/retry.ts", "src/main.ts:2-4"] })).not.toMatch(/^call/m);
});

test("a subfolder has the whole repository, but only where that is a root", async () => {
  const workspace = repository().commit({
    ...FILES,
    ".aiignore": "private/\n",
    "private/plans.ts": "export const takeover = 'hidden';\n",
    "lib/pause.ts": "export function pause() {}\n",
  });
  const [src, input] = [workspace.at("src"), { targets: ["pause"] }];
  const [whole, started, confined] = [
    await agent({ workspace }),
    await agent({ workspace, cwd: src }),
    await agent({ workspace, roots: [src] }),
  ];
  expect(await whole.call("show", { ...input, workspace: "src" })).toContain("pause ../lib/pause.ts");
  expect(await started.call("show", input)).toContain("pause ../lib/pause.ts");
  expect(await started.call("show", { ...input, workspace: "../lib" })).toContain("pause pause.ts");
  for (const more of [{}, { workspace: "." }, { ref: "HEAD" }])
    expect(await confined.call("show", { ...input, ...more })).toMatch(/^error: No symbol/);
  expect(await confined.call("review", { commit: "HEAD" })).not.toContain("pause");
  expect(await whole.call("pack", { workspace: "private" })).not.toContain("takeover");
});

test("with several roots, the list names them and a call must name one", async () => {
  const roots = [folder(FILES).root, folder({ "b.ts": "export function other() {}\n" }).root];
  const { client, call } = await agent({ roots });
  const { inputSchema } = (await client.listTools()).tools[1];
  expect(inputSchema.required).toEqual(["query", "workspace"]);
  expect(inputSchema.properties.workspace.description).toContain(roots.join(", "));
  expect(await call("search", { query: "other" })).toContain(`Add \`workspace\`. The roots are: ${roots[0]}`);
  expect(await call("search", { query: "other", workspace: roots[1] })).toContain("b.ts");
});

describe.each(Object.entries(GENERATIONS))("the %s client's name", (_, generation) => {
  test("chooses the counting, unless the server was given a model", async () => {
    const [workspace, service] = [folder({ "a.ts": functions("step", 60) }), newService()];
    const shown = async (options) =>
      (await agent({ workspace, service, generation, ...options })).call("show", {
        targets: ["a.ts:1-400"],
        budget: 600,
      });
    const byModel = async (model) =>
      (
        await service.show(workspace.root, {
          targets: ["a.ts:1-400"],
          maxTokens: 600,
          model,
          relations: "none",
        })
      ).text;
    expect(await byModel("claude")).not.toBe(await byModel("gpt"));
    expect(await shown({ name: "claude-code" })).toBe(await byModel("claude"));
    expect(await shown({ name: "claude-code", model: "gpt" })).toBe(await byModel("gpt"));
  });
});

test("a default result fits the client in bytes and in tokens, and a budget overrides that", async () => {
  // Long words take few tokens for their bytes.
  const wordy = (index) =>
    `export function internationalization${index}() {\n${"  // internationalization responsibilities characteristics 国際化\n".repeat(12)}}\n`;
  const names = Array.from({ length: 80 }, (_, index) => index);
  const workspace = repository().commit();
  workspace.write(Object.fromEntries(names.map((index) => [`src/part${index}.ts`, wordy(index)])));
  const [service, { count }] = [newService(), await loadTokenizer("o200k_base")];
  const calls = [
    ["pack", { paths: ["src"] }],
    ["search", { query: "internationalization responsibilities", limit: 80 }],
    ["search", { query: "国際化", regex: true }],
    ["show", { targets: names.map((index) => `src/part${index}.ts`) }],
    ["review", {}],
  ];
  for (const [name, bytes] of Object.entries({ "Visual Studio Code": 8192, "codex-mcp-client": 40_000 })) {
    const { call } = await agent({ workspace, service, name, generation: GENERATIONS.older });
    for (const each of calls) {
      const text = await call(...each);
      expect(Buffer.byteLength(text), each[0]).toBeLessThanOrEqual(bytes);
      expect(Buffer.byteLength(text), each[0]).toBeGreaterThan(4000);
      expect(count(text)).toBeLessThanOrEqual(10_000);
      expect(text).not.toContain("Cut to fit");
    }
    expect((await call("pack", { paths: ["src"], budget: 30_000 })).length).toBeGreaterThan(bytes);
  }
});

test.each([
  ["show", { targets: ["retryUplod"] }, /Call search with the name/],
  ["pack", { paths: ["lib/nothing.go"] }, /Call search/],
  ["pack", { paths: [".env"] }, /ask the user/],
  ["show", {}, /targets: expected a list/],
  ["search", { querry: "a", query: "a" }, /Did you mean query\?/],
  ["search", { query: "a", budget: -1 }, /budget: expected a whole number/],
  ["search", { query: "a", workspace: "nowhere" }, /Leave out `workspace`/],
])("%s with %j says what to call next, and names no flag", async (tool, input, advice) => {
  const { result } = await agent({ workspace: folder({ ...FILES, ".env": "A=1\n" }) });
  const { content, isError } = await result(tool, input);
  expect([isError, content[0].text]).toEqual([true, expect.stringMatching(advice)]);
  expect(content[0].text).not.toMatch(/ -[-C]|`repobrief/);
});

test("an unknown tool is refused with the names of the others", async () => {
  await expect((await agent()).call("grep")).rejects.toThrow("The tools are: pack, search");
});

test("warnings speak of arguments, and leave the caller's own words alone", async () => {
  const { call } = await agent({ workspace: repository().commit(FILES) });
  expect(await call("review")).toMatch(/warning: There are no changes to review. [^-]*`base`[^-]*$/);
  expect(await call("show", { targets: ["Use. --force"] })).toMatch(
    /^error: .* Use. --force\.\nhint: [^`]*$/,
  );
  expect(describeFailure(new TypeError("broken"))).toMatch(/broken\nhint: This is a bug/);
});
