import { expect, test } from "vitest";
import { matchPattern } from "../../src/pack/select/patterns.js";
import { fileSpeltLike, folderSpeltLike } from "../../src/pack/select/spelling.js";
import { folder, functions, newService, packOf, stubs } from "../support/workspace.js";

const PATHS = [
  "app/[id]/page.ts",
  "app/i/page.ts",
  "app/(shop)/cart.tsx",
  "d/e/f.csv",
  "src/a.ts",
  "src/a.test.ts",
  "src/lib/b.ts",
  "third_party/a.c",
  "c#/x:1",
  "top.ts",
];
const shown = ({ selectedFiles }) => selectedFiles.map(({ path }) => path).sort();

test.each([
  [{ files: ["app/[id]/page.ts"] }, ["app/[id]/page.ts"]],
  [{ patterns: ["app/[id]"] }, ["app/[id]/page.ts"]],
  [{ files: ["app/(shop)/*.{ts,tsx}"] }, ["app/(shop)/cart.tsx"]],
  [{ files: ["app/[id]/*.ts"] }, ["app/[id]/page.ts"]],
  [{ files: ["src/**/[!a].ts"] }, ["src/lib/b.ts"]],
  [{ files: ["top.ts:1:5", "src/a.ts#L1-L1"] }, ["src/a.ts", "top.ts"]],
  [{ files: ["c#/x:1"] }, ["c#/x:1"]],
  [{ files: ["./src/../top.ts", "src/lib/"] }, ["src/lib/b.ts", "top.ts"]],
  [{ files: ["./*.ts"] }, ["top.ts"]],
  [{ files: ["top.ts"], folders: ["d"], patterns: ["*.c"] }, ["d/e/f.csv", "third_party/a.c", "top.ts"]],
  [{ folders: ["src"], include: ["a.*"] }, ["src/a.test.ts", "src/a.ts"]],
  [{ files: ["top.ts"], include: ["src/**", "!*.test.ts"] }, ["src/a.ts", "src/lib/b.ts", "top.ts"]],
  [
    { excludePatterns: ["third_party", "*.csv", "/app/", "src/*", "!src/a.ts", "c#"] },
    ["src/a.ts", "top.ts"],
  ],
])("%j selects %j", async (request, expected) => {
  const pack = await packOf(folder(stubs(...PATHS)), request);
  expect(shown(pack)).toEqual(expected);
  expect(pack.metadata.warnings).toEqual([]);
});

test.each(["files", "patterns", "include", "excludePatterns", "mapPatterns"])(
  "a pattern in %s that matches nothing warns",
  async (key) => {
    const { metadata } = await packOf(folder(stubs("a.ts")), { [key]: ["*.rs"] });
    expect(metadata.warnings).toEqual([expect.stringContaining('"*.rs" matches no file')]);
  },
);

test.each([
  ["src/lib/v.ts", "path_not_found", "Did you mean src/lib/b.ts?"],
  ["cart.tsx", "path_not_found", "Did you mean app/(shop)/cart.tsx?"],
  ["scr/a.ts:1-2", "path_not_found", "Did you mean src/a.ts?"],
  ["../z.ts", "path_outside_workspace", "-C"],
  ["big.ts#stpe1", "symbol_not_found", "Did you mean big.ts#step1?"],
  ["big.ts#somethingElse", "symbol_not_found", "step0, step1"],
  ["big.ts:90-95", "invalid_request", "big.ts:1-21"],
  ["big.ts:9-2", "invalid_request", "big.ts:1-21"],
  ["src:1-2", "invalid_request", "Name a file"],
  [".env", "path_excluded", '--unignore "/.env"'],
])("naming %s is an error with a next step", async (path, code, hint) => {
  const workspace = folder({ ...stubs(...PATHS, ".env"), "big.ts": functions("step", 3) });
  await expect(packOf(workspace, { files: [path] })).rejects.toMatchObject({
    code,
    hint: expect.stringContaining(hint),
  });
});

test("an absolute path works, and an ignored one among others only warns", async () => {
  const workspace = folder(stubs("a.ts", "yarn.lock"));
  const pack = await packOf(workspace, { files: [workspace.at("a.ts"), "yarn.lock"] });
  expect(shown(pack)).toEqual(["a.ts"]);
  expect(pack.metadata.omitted).toEqual([
    { path: "yarn.lock", reason: expect.stringContaining("built-in defaults") },
  ]);
});

test("parts are shown alone, labelled with their lines", async () => {
  const text = `${functions("step", 3)}export class Queue {\n  /** Adds. */\n  push() {}\n  pop() {}\n}\n`;
  const pack = await packOf(folder({ "a.ts": text }), {
    files: ["a.ts:2-3", "a.ts#step1", "a.ts#Queue.push"],
  });
  const ranges = [
    [2, 3],
    [8, 13],
    [23, 24],
  ].map(([startLine, endLine]) => ({ startLine, endLine }));
  expect(pack.selectedFiles).toMatchObject([{ path: "a.ts", ranges, whole: false }]);
  expect(pack.text).toContain(
    '<file path="a.ts" lines="23-24" in="Queue">\n  /** Adds. */\n  push() {}\n</file>',
  );
  expect(pack.text).not.toMatch(/step2|pop/);
});

test("a map pattern gives signatures, unless the file is named itself", async () => {
  const workspace = folder({
    "src/a.ts": functions("alpha", 1),
    "src/b.ts": functions("beta", 1),
    "src/c.json": "{}",
  });
  const pack = await packOf(workspace, { files: ["src/a.ts"], mapPatterns: ["src/**"], task: "beta0" });
  expect(shown(pack)).toEqual(["src/a.ts"]);
  expect(pack.text).toContain("1| export function beta0(input: number): number;\n");
  expect(pack.metadata.omitted).toEqual([{ path: "src/c.json", reason: "has no symbols to map" }]);
});

test("the settings choose files, and give way to the request", async () => {
  const settings = "selection:\n  patterns: src/**\n  exclude: ['*.test.ts']\n  maxTokens: 2k";
  const workspace = folder({ ...stubs(...PATHS), ".ai/context.yaml": settings });
  const usual = await packOf(workspace);
  expect(shown(usual)).toEqual(["src/a.ts", "src/lib/b.ts"]);
  expect(usual.metadata.maxTokens).toBe(2000);
  expect(shown(await packOf(workspace, { files: ["src/a.test.ts", "top.ts"] }))).toEqual([
    "src/a.test.ts",
    "top.ts",
  ]);
});

test("an empty workspace is a warning", async () => {
  expect((await newService().getFileMap(folder().root)).warnings).toEqual([
    expect.stringContaining("no usable files"),
  ]);
});

test("a Go type comes with its methods", async () => {
  const text = "package a\ntype Cart struct{}\nfunc other() {}\nfunc (c Cart) Total() {}\n";
  const { selectedFiles } = await packOf(folder({ "a.go": text }), { files: ["a.go#Cart"] });
  expect(selectedFiles[0]?.content).toBe("type Cart struct{}\nfunc (c Cart) Total() {}\n");
});

test("chunk types narrow the files to those parts, and config takes in routes", async () => {
  const workspace = folder({
    "server.ts": `${functions("helper", 8)}app.get("/carts", (request, reply) => reply.send(carts));\n`,
    "schema.sql": "CREATE TABLE carts (id int);\n",
    "other.ts": functions("other", 2),
  });
  const shown = async (request) =>
    (await packOf(workspace, request)).selectedFiles
      .map(({ path, content }) => `${path} ${content.slice(0, 12)}`)
      .sort();
  expect(await shown({ chunkTypes: ["config", "schema"] })).toEqual([
    "schema.sql CREATE TABLE",
    'server.ts app.get("/ca',
  ]);
  expect(await shown({ chunkTypes: ["route", "schema"], files: ["schema.sql", "other.ts"] })).toEqual([
    "schema.sql CREATE TABLE",
  ]);
  expect((await packOf(workspace, { chunkTypes: ["component"] })).metadata.warnings).toContain(
    "No chosen file holds chunks of type component.",
  );
});

test.each([
  ["src/*/**", ["src/lib/b.ts"]],
  ["lib/", ["src/lib/b.ts"]],
  ["top.ts/", []],
  ["{top,src/{a,lib/b},}.ts", ["src/a.ts", "src/lib/b.ts", "top.ts"]],
  ["d/**/e/**/*.c?v", ["d/e/f.csv"]],
  ["*t*t*", ["src/a.test.ts", "app/(shop)/cart.tsx", "third_party/a.c", "top.ts"]],
  ["x:[[:digit:]]", ["c#/x:1"]],
  ["[a-c].[!t]", ["third_party/a.c"]],
  ["[z-a].ts", []],
  ["\\[i?\\]", ["app/[id]/page.ts"]],
])("the pattern %s matches %j", (pattern, paths) => {
  const files = PATHS.toSorted().map((path) => ({ path }));
  expect(matchPattern(files, pattern).map(({ path }) => path)).toEqual(paths.toSorted());
});

test("a pattern with many stars does not backtrack", () => {
  const files = [{ path: `${"a/".repeat(100)}${"a".repeat(200)}` }];
  for (const piece of ["*a", "*?", "**/a/"]) {
    expect(matchPattern(files, `${piece.repeat(50)}b`)).toEqual([]);
    expect(matchPattern(files, `${piece.repeat(50)}a`)).toEqual(files);
  }
});

test("a pattern that is too large is refused", () => {
  for (const pattern of ["a".repeat(70_000), "{a,b}".repeat(30), "{,}".repeat(30)])
    expect(() => matchPattern([{ path: "a.ts" }], pattern)).toThrow("over 4,096 characters");
});

test("a pattern with Windows' separators is told what to use", async () => {
  const { metadata } = await packOf(folder(stubs("src/a.ts")), { excludePatterns: ["src\\*.ts"] });
  expect(metadata.warnings).toEqual([expect.stringContaining("divide folders with /")]);
});

test("a path may be typed in another case, unless that could mean two", async () => {
  const [service, { root }] = [newService(), folder(stubs("Src/Café.ts", "Src/lib/b.ts", "top.ts"))];
  const files = ["src/CAFE\u0301.ts:1", "SRC/Lib"];
  const pack = await service.generateContext(root, { files, openFiles: ["TOP.ts:1"] });
  expect(shown(pack)).toEqual(["Src/Café.ts", "Src/lib/b.ts"]);
  expect(pack.metadata).toMatchObject({ warnings: [], workingSet: { openFiles: ["top.ts"] } });
  const { results } = await service.search(root, { query: "src", filters: { directories: ["src/LIB"] } });
  expect(results.map(({ path }) => path)).toEqual(["Src/lib/b.ts"]);

  const twins = ["A/x.ts", "a/X.ts"].map((path) => ({ path })) as never;
  expect([fileSpeltLike(twins, "a/x.ts"), folderSpeltLike(twins, "a")]).toEqual([undefined, "a"]);
});

test("a link to one line selects it, unless a symbol has that name", async () => {
  const { selectedFiles } = await packOf(folder({ "a.py": "x = 1\ny = 2\nz = 3\ndef L1(): pass\n" }), {
    files: ["a.py#L2", "a.py#L1"],
  });
  expect(selectedFiles[0]?.content).toBe("y = 2\ndef L1(): pass\n");
});

test("a range is checked against the file as it is now", async () => {
  const [service, workspace] = [newService(), folder({ "a.txt": "one\n" })];
  const lastOf = async () =>
    (await service.generateContext(workspace.root, { files: ["a.txt:1-"] })).selectedFiles[0]?.ranges[0]
      ?.endLine;
  expect(await lastOf()).toBe(1);
  workspace.write({ "a.txt": "1\n2\n" });
  expect(await lastOf()).toBe(2);
});
