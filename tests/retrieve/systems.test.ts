import { expect, test } from "vitest";
import { folder, newService } from "../support/workspace.js";

const FILES = {
  "src/shop/Cart.ts": "export function add() {}\n",
  "src/admin/Cart.ts": "export function add() {}\n",
  "src/page.ts": 'import { add } from "./shop/Cart";\nadd();\n',
  "lib/node.js": "export const tree = 1;\n",
};

test("paths are found as Windows and macOS write them", async () => {
  const [service, { root }] = [newService(), folder(FILES)];
  const having = async (query, signal) =>
    (await service.search(root, { query })).results
      .filter(({ signals }) => signals.some(({ name }) => name === signal))
      .map(({ path }) => path);

  for (const place of [
    "C:\\Users\\Jo Doe\\app\\src\\shop\\Cart.ts",
    "file:///c:/app/src/shop/Cart.ts",
    "\\\\?\\D:\\\\app\\\\src\\\\shop\\\\Cart.ts",
    "c:\\app\\SRC\\Shop\\cart.TS",
  ])
    expect(await having(`Error: no\r\n    at add (${place}:1:5)\r\n`, "in-trace")).toEqual([
      "src/shop/Cart.ts",
    ]);
  expect(await having("rename .\\src\\Shop\\cart.ts", "named")).toEqual(["src/shop/Cart.ts"]);
  expect(await having("what imports .\\src\\shop\\Cart.ts", "related")).toEqual(["src/page.ts"]);
  expect(await having("it fails on Node.js", "named")).toEqual([]);
});
