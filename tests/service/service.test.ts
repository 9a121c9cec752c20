import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { folder, functions, newService, stubs } from "../support/workspace.js";

test("a workspace must exist and lie under a root, once links are resolved", async () => {
  const allowed = folder(stubs("inner/a.ts"));
  symlinkSync(folder(stubs("b.ts")).root, allowed.at("link"));
  const service = newService({ roots: [allowed.root] });
  expect((await service.getFileMap(allowed.at("inner"))).totalFiles).toBe(1);
  await expect(service.getFileMap(allowed.at("link"))).rejects.toMatchObject({
    code: "workspace_not_allowed",
  });
  for (const path of ["nowhere", "inner/a.ts"]) {
    await expect(service.getFileMap(allowed.at(path))).rejects.toMatchObject({ code: "workspace_not_found" });
  }
});

test.each([
  [{ maxToken: 5 }, "Did you mean maxTokens?"],
  [{ maxTokens: "lots" }, "maxTokens: expected a number of tokens"],
  [{ maxTokens: 0 }, "maxTokens: expected"],
  [{ files: "a.ts" }, "files: expected a list"],
  [{ files: ["a\0b"] }, "files: expected text without NUL"],
  [{ format: "html" }, "xml, markdown, plain"],
])("the request %j is refused", async (request, words) => {
  const error = await newService()
    .generateContext(folder().root, request)
    .catch((thrown) => thrown);
  expect(error.code).toBe("invalid_request");
  expect(error.message + error.hint).toContain(words);
});

test("an abort or a close ends a request, and loses nothing", async () => {
  const { root } = folder(stubs(...Array.from({ length: 400 }, (_, index) => `f${index}.ts`)));
  const service = newService();
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "indexing" && controller.abort();
  await expect(service.index(root, {}, { signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: "AbortError",
  });
  const { parsed, files } = await service.index(root);
  expect(files).toBe(400);
  expect(parsed).toBeLessThan(400);

  const closed = expect(service.index(root, { force: true })).rejects.toMatchObject({
    code: "service_closed",
  });
  await service.close();
  await closed;
  await expect(service.getStatus(root)).rejects.toMatchObject({ code: "service_closed" });
});

test("the code map has each kind of summary, and changing a reply changes no later one", async () => {
  const source = `import { a } from "./a";\nexport class Cart { size = 0; total(): number { return a; } }\ninterface Item { id: string }\ntype Id = string;\n`;
  const [service, { root }] = [newService(), folder({ "cart.ts": source + functions("step", 1) })];
  const map = await service.getCodeMap(root);
  const expected = structuredClone(map);
  expect(map).toMatchObject({
    functions: [{ name: "step0", file: "cart.ts", line: 5, complexity: 2, exported: true }],
    classes: [{ name: "Cart", methods: ["total(): number"], properties: ["size = 0"] }],
    interfaces: [{ name: "Item", exported: false, properties: [{ signature: "id: string" }] }],
    types: [{ name: "Id" }],
    imports: [{ source: "./a", file: "cart.ts" }],
    exports: [{ name: "Cart" }, { name: "step0" }],
    byKind: { method: [{ name: "total", parent: "Cart" }] },
    totalSymbols: 7,
  });
  map.functions[0].name = "changed";
  map.imports[0].names[0].name = "changed";
  expect(await service.getCodeMap(root)).toEqual(expected);
});

test("the file map lists to a depth, and counts tokens", async () => {
  const [service, { root }] = [
    newService(),
    folder({ "a/b/c/one.txt": "12345678", "a/b/two.txt": "1234", "top.txt": "1" }),
  ];
  const textOf = async (request) => (await service.getFileMap(root, request)).text;
  expect(await textOf({})).toBe("a/b/\n  c/\n    one.txt\n  two.txt\ntop.txt\n");
  expect(await textOf({ depth: 1, tokens: true, tokenizer: "estimate" })).toBe(
    "a/ (2 files, 3 tokens)\ntop.txt (1 token)\n",
  );
  expect(await textOf({ depth: 1, folders: ["a/b"] })).toBe("a/b/\n  c/ (1 file)\n  two.txt\n");
});

test("a nested type lists its own members", async () => {
  const { root } = folder({ "Geo.java": "class Geo { class Span { int lo; int length() { return 0; } } }" });
  expect((await newService().getCodeMap(root)).classes).toMatchObject([
    { name: "Geo", methods: [], properties: [] },
    { name: "Span", methods: ["int length()"], properties: ["int lo"] },
  ]);
});
