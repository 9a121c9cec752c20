import { expect, test } from "vitest";
import { stubs } from "../support/workspace.js";
import { importing, json, link } from "./helpers.js";

test("relative imports try the compiler's extensions, then a folder's index", async () => {
  const { imports } = await link({
    ...stubs("sum.ts", "sum.js", "Card.tsx", "io.mts", "ui/index.ts", "ui.css", "data.json", "index.ts"),
    "a.ts": importing(
      "./sum.js",
      "./Card.js",
      "./io.mjs",
      "./ui",
      "./ui.css?inline",
      "./data.json",
      ".",
      "./gone",
      "../up",
      "react",
    ),
  });
  expect(await imports("a.ts")).toEqual([
    "sum.ts",
    "Card.tsx",
    "io.mts",
    "ui/index.ts",
    "ui.css",
    "data.json",
    "index.ts",
    "broken",
    "broken",
    "outside",
  ]);
});

test("paths come from the nearest config and those that it extends", async () => {
  const { imports } = await link({
    ...stubs("web/src/cart.ts", "api/lib/db.ts", "api/lib/util/log.ts", "vite/src/ui.ts"),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is tsconfig's own variable.
    "base.json": json({ compilerOptions: { paths: { "~/*": ["${configDir}/src/*"] } } }),
    "web/tsconfig.json": '{ // A comment.\n "extends": "../base", }',
    "web/a.ts": importing("~/cart", "~/gone"),
    "config/package.json": json({ name: "@shop/config" }),
    "config/node.json": json({
      compilerOptions: { paths: { "@/*": ["missing/*", "util/*"], "@/db": ["db"] } },
    }),
    "api/jsconfig.json": json({ extends: ["@shop/config/node.json"], compilerOptions: { baseUrl: "lib" } }),
    "api/a.js": importing("@/log", "@/db", "db", "~/cart"),
    "vite/tsconfig.json": json({ references: [{ path: "./tsconfig.app.json" }] }),
    "vite/tsconfig.app.json": json({
      extends: "./tsconfig.app.json",
      compilerOptions: { paths: { "@/*": ["./src/*"] } },
    }),
    "vite/a.ts": importing("@/ui"),
  });
  expect(await imports("web/a.ts")).toEqual(["web/src/cart.ts", "broken"]);
  expect(await imports("api/a.js")).toEqual([
    "api/lib/util/log.ts",
    "api/lib/db.ts",
    "api/lib/db.ts",
    "outside",
  ]);
  expect(await imports("vite/a.ts")).toEqual(["vite/src/ui.ts"]);
});

test("a workspace's packages are found without node_modules or a build", async () => {
  const { imports } = await link({
    ...stubs(
      "core/src/index.ts",
      "core/src/adapters/fetch/index.ts",
      "core/src/icons/x.tsx",
      "old/lib/main.js",
      "old/lib/b.js",
      "app/src/env.ts",
    ),
    "core/package.json": json({
      name: "@shop/core",
      exports: {
        ".": { import: { types: "./dist/index.d.mts", default: "./dist/index.mjs" } },
        "./fetch": "./dist/esm/adapters/fetch/index.js",
        "./icons/*": "./dist/icons/*.js",
      },
    }),
    "old/package.json": json({ name: "old", main: "lib/main.js" }),
    "app/package.json": json({ imports: { "#env": "./dist/env.js" } }),
    "app/a.ts": importing(
      "@shop/core",
      "@shop/core/fetch",
      "@shop/core/icons/x",
      "old",
      "old/lib/b",
      "#env",
      "@shop/core/gone",
    ),
  });
  expect(await imports("app/a.ts")).toEqual([
    "core/src/index.ts",
    "core/src/adapters/fetch/index.ts",
    "core/src/icons/x.tsx",
    "old/lib/main.js",
    "old/lib/b.js",
    "app/src/env.ts",
    "broken",
  ]);
});

test("an example or a fixture does not stand in for the library that it is named after", async () => {
  const { imports } = await link({
    ...stubs("apps/express/index.js", "lib/test/fixtures/react/index.js"),
    "apps/express/package.json": json({ name: "express", dependencies: { express: "^5" } }),
    "lib/test/fixtures/react/package.json": json({ name: "react" }),
    "a.js": importing("express", "react"),
  });
  expect(await imports("a.js")).toEqual(["outside", "outside"]);
});

test("a broken manifest is reported with its line, and the rest of it is used", async () => {
  const { imports, warnings } = await link({
    "tsconfig.json": '{ "compilerOptions": { "baseUrl": "src" }\n "include": [] }',
    "src/b.ts": "",
    "a.ts": importing("b"),
  });
  expect(await imports("a.ts")).toEqual(["src/b.ts"]);
  expect(warnings).toEqual([expect.stringMatching(/^tsconfig.json:2 cannot be read in full/)]);
});

test("a config's paths may have backslashes, and two bases may share one", async () => {
  const { imports } = await link({
    ...stubs("src/lib/cart.ts", "other/cart.ts"),
    "tsconfig.json": json({ extends: [".\\config\\first.json", "./config/second.json"] }),
    "config/first.json": json({ extends: "./base", compilerOptions: { paths: { "~/*": ["../other/*"] } } }),
    "config/second.json": json({ extends: "./base" }),
    "config/base.json": json({ compilerOptions: { baseUrl: "..\\src", paths: { "~/*": ["lib\\*"] } } }),
    "a.ts": importing("~/cart"),
  });
  expect(await imports("a.ts")).toEqual(["src/lib/cart.ts"]);
});

test("a chain of configs that is too long ends with a warning", async () => {
  const chain = Array.from({ length: 150 }, (_, at) => [`${at}.json`, json({ extends: `./${at + 1}` })]);
  const { warnings } = await link({
    ...Object.fromEntries(chain),
    "tsconfig.json": json({ extends: "./0" }),
    "a.ts": importing("b"),
  });
  expect(warnings).toEqual([expect.stringContaining("over 100 configs extend one another")]);
});

test("one import can have thousands of names", async () => {
  const names = Array.from({ length: 5000 }, (_, at) => `iconNumber${at}`);
  const { graph } = await link({
    "a.ts": `import { ${names} } from "./icons";`,
    "guessing.ts": "iconNumber4999();",
    "icons.ts": names.map((name) => `export let ${name};\n`).join(""),
  });
  const [usages] = graph.usagesOf(["icons.ts"]);
  expect([usages[0].references, usages[4999].references]).toEqual([1, 2]);
});

test("names are followed through renames, re-exports and namespaces, and not by their spelling", async () => {
  const { mentions } = await link({
    "pay.ts": "export function charge() {}\nexport default class Till {}\nexport function refund() {}",
    "other.ts": "export function charge() {}\nexport function bill() {}",
    "barrel.ts":
      "export * from './loop';\nexport * from './pay';\nexport { default as Till } from './pay';\nexport * as pay from './pay';",
    "loop.ts": "export * from './barrel';\nimport { refund } from './pay';\nexport { refund as undo };",
    "a.ts":
      "import { charge as bill, Till, pay, undo } from './barrel';\nbill();\nnew Till();\npay.charge();\nundo();\ncharge();",
  });
  expect(await mentions("a.ts")).toEqual([
    "call pay.ts#charge",
    "call pay.ts#Till",
    "call pay.ts#charge",
    "call pay.ts#refund",
  ]);
});

test("CommonJS modules are called, destructured and passed on", async () => {
  const { mentions } = await link({
    "cart.js":
      "function Cart() {}\nCart.prototype.add = function () { this.total(); };\nCart.prototype.total = function () {};\nmodule.exports = Cart;",
    "tax.js": "function rate() {}\nmodule.exports = { rate };",
    "fee.js": "exports.fee = () => 1;",
    "index.js": "module.exports = require('./tax');",
    "a.js":
      "const Cart = require('./cart');\nconst { rate } = require('.');\nconst fees = require('./fee');\nnew Cart().add();\nrate();\nfees.fee();",
  });
  expect(await mentions("a.js")).toEqual([
    "call cart.js#Cart",
    "call cart.js#Cart.add",
    "call tax.js#rate",
    "call fee.js#fee",
  ]);
  expect(await mentions("cart.js")).toContain("call cart.js#Cart.total");
});

test("members are found through declared types, results, fields and supertypes", async () => {
  const { mentions } = await link({
    "store.ts":
      "export interface Reader { read(): Row }\nexport interface Row { id: string }\nexport class Store { save() {} read(): Row {} }\nexport async function open(): Promise<Store> {}",
    "decoy.ts": "export class Decoy { save() {} id = 1; purgeStaleRows() {} map() {} }",
    "a.ts": `import { open, Store, type Reader } from './store';
      import fs from 'node:fs';
      class Shop extends Store implements Reader {
        async sell(anything) {
          const store = await open();
          store.read().id;
          this.save();
          anything.purgeStaleRows();
          anything.map();
          fs.save();
        }
      }`,
  });
  expect(await mentions("a.ts")).toEqual([
    "extends store.ts#Store",
    "implements store.ts#Reader",
    "call store.ts#open",
    "call store.ts#Store.read",
    "use store.ts#Row.id",
    "call store.ts#Store.save",
    "call decoy.ts#Decoy.purgeStaleRows?",
  ]);
});

test("a member taken straight from require, and a spread of it, are followed", async () => {
  const { graph, mentions } = await link({
    "lib.js": "exports.one = () => 1;",
    "all.js": "module.exports = { ...require('./lib') };",
    "a.js": "const all = require('./all');\nall.one();",
    "b.js": "const x = require('./lib').one();",
  });
  expect(await mentions("a.js")).toEqual(["call lib.js#one"]);
  expect((await graph.mentionsOf([{ path: "lib.js", symbol: 0 }])).mentions.map(({ path }) => path)).toEqual([
    "a.js",
    "b.js",
  ]);
});

test("modules that are each other's default export end the search", async () => {
  const { mentions } = await link({
    "a.ts": "import b from './b';\nexport default b;\nb.go();",
    "b.ts": "import a from './a';\nexport default a;",
  });
  expect(await mentions("a.ts")).toEqual([]);
});
