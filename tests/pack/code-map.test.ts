import { expect, test } from "vitest";
import { folder, newService, packOf } from "../support/workspace.js";

const mapOf = (files, request = {}) => newService().getCodeMap(folder(files).root, request);

test("each kind of summary has all its fields", async () => {
  const map = await mapOf({
    "base.ts": "export class Base {}\n",
    "shop.ts": `import { Base } from "./base.js";
import fs from "node:fs";
export async function* stream() {}
function plain() {}
export class Cart extends Base implements Priced, Named { size = 0; total(): number { return 0; } }
export interface Priced extends A, B {
  price: number;
  note?: string;
  round?(digits?: number): number;
  tax(rate?: number): number;
}
type Pair<T = () => void> = [T, T];
enum Size { Small, Large = 2 }
`,
  });
  expect(map.functions).toMatchObject([
    { name: "stream", file: "shop.ts", line: 3, complexity: 1, exported: true, async: true, generator: true },
    { name: "plain", exported: false, async: false, generator: false, references: 0, importanceScore: 0 },
  ]);
  expect(map.classes).toMatchObject([
    { name: "Base", implements: [], methods: [] },
    {
      name: "Cart",
      extends: "Base",
      implements: ["Priced", "Named"],
      methods: ["total(): number"],
      properties: ["size = 0"],
    },
  ]);
  expect(map.classes[0].references).toBeGreaterThan(0);
  expect(map.interfaces).toMatchObject([
    {
      extends: ["A", "B"],
      properties: [
        { name: "price", signature: "price: number", type: "number", optional: false, line: 7 },
        { name: "note", type: "string", optional: true },
      ],
      methods: [
        { name: "round", type: "number", optional: true },
        { name: "tax", optional: false },
      ],
    },
  ]);
  expect(map.types.map(({ definition }) => definition)).toEqual(["[T, T]", "{ Small, Large = 2 }"]);
  expect(map.imports).toEqual([
    {
      file: "shop.ts",
      line: 1,
      source: "./base.js",
      names: [{ name: "Base" }],
      paths: ["base.ts"],
      confidence: "resolved",
    },
    { file: "shop.ts", line: 2, source: "node:fs", names: [{ name: "default", alias: "fs" }], paths: [] },
  ]);
  expect(map.exports).toContainEqual({ file: "shop.ts", line: 5, name: "Cart" });
});

test("methods that stand outside their type are its members", async () => {
  const { classes, types } = await mapOf({
    "a.go": "package a\ntype Cart struct{ n int }\nfunc (c *Cart) Add() {}\ntype List[T any] []T\n",
    "b.rs": "struct View;\nimpl Draw for View { fn draw(&self) {} }\n",
  });
  expect(classes).toMatchObject([
    { name: "Cart", methods: ["func (c *Cart) Add()"], properties: ["n int"] },
    { name: "View", implements: ["Draw"], methods: ["fn draw(&self)"] },
  ]);
  expect(types).toMatchObject([{ name: "List", definition: "[]T" }]);
});

test("a file with a syntax error is listed as partial", async () => {
  const { partial } = await mapOf({ "a.ts": "function ok() {}\nfunction ( {", "b.ts": "let b;" });
  expect(partial).toEqual([{ path: "a.ts", reason: expect.stringContaining("line 2") }]);
});

test("a named file does not wait for a large repository, and says that its counts are partial", async () => {
  const { root } = folder({
    "a.ts": "export function pay() {}",
    "big.ts": `import { pay } from "./a";\npay();\n${"// filler\n".repeat(120_000)}`,
  });
  const service = newService();
  const cold = await service.generateContext(root, { files: ["a.ts"] });
  expect(cold.metadata).toMatchObject({ index: "partial", warnings: [] });
  await service.index(root);
  const warm = await service.generateContext(root, { files: ["a.ts"] });
  expect(warm.metadata.index).toBe("complete");
  expect(warm.codeMap.functions[0].references).toBeGreaterThan(cold.codeMap.functions[0].references);
  expect(warm.text).toBe(cold.text);
});

test("a secret in a type is in no field when redacted", async () => {
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  const files = { "a.ts": `export type Key = "${token}";\nexport interface A { key: "${token}" }\n` };
  const reply = await packOf(folder(files), { mapPatterns: ["a.ts"], secrets: "redact" });
  expect(JSON.stringify(reply)).not.toContain(token);
  expect(reply.metadata.secrets).toHaveLength(2);
});

test("without `symbols`, the prompt is the same, and no other file is parsed for it", async () => {
  const { root } = folder({
    "a.ts": "export function pay() {}",
    "b.ts": 'import { pay } from "./a";\npay();',
  });
  const service = newService();
  const lean = await service.generateContext(root, { files: ["a.ts"], symbols: false });
  expect(lean.codeMap).toMatchObject({ byFile: {}, totalSymbols: 0 });
  expect((await service.getMetrics(root)).filesParsed).toBe(1);
  const full = await service.generateContext(root, { files: ["a.ts"] });
  expect(full.codeMap.totalSymbols).toBe(1);
  expect([lean.text, lean.metadata.symbolCount]).toEqual([full.text, 1]);
});
