import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("reads CommonJS exports and prototypes", async () => {
  const { map, exported, exports } = await outline(
    "a.js",
    `
    exports.open = exports.LIMIT = void 0;
    function Cart() {}
    Cart.prototype.add = function (item) { var local; };
    exports.open = function () {};
    module.exports.LIMIT = 5;
    exports.Basket = Cart;
    Tab.prototype = { close() {} };`,
  );
  expect(map).toEqual([
    "function Cart: function Cart()",
    "method Cart.add: Cart.prototype.add = function (item)",
    "function open: exports.open = function ()",
    "variable LIMIT: module.exports.LIMIT = 5",
    "block Tab: Tab.prototype",
    "  method Tab.close: close()",
  ]);
  expect(exported).toEqual(["Cart", "Cart.add", "open", "LIMIT"]);
  expect(exports).toEqual([
    { name: "open", line: 4 },
    { name: "LIMIT", line: 5 },
    { name: "Basket", local: "Cart", line: 6 },
  ]);
});

test.each([
  ["function a() {} function b() {} module.exports = { a, c: b, d() {} };", ["a", "b", "d"], ["a", "c", "d"]],
  ["module.exports = function main() {};", ["main"], ["default"]],
  ["module.exports = class Main {};", ["Main"], ["default"]],
  ["module.exports = () => 1;", ["module.exports"], ["default"]],
  ["function a() {} module.exports = exports = a;", ["a"], ["default"]],
  ["module.exports = require('./real');", [], ["*"]],
])("reads %s", async (source, symbols, names) => {
  const { exported, exports } = await outline("a.cjs", source);
  expect(exported).toEqual(symbols);
  expect(exports.map(({ name }) => name)).toEqual(names);
});

test("a required module is an import, not a variable", async () => {
  const { imported, map } = await outline(
    "a.js",
    "const fs = require('fs'), { a, b: c } = require('x'), d = require('y').e, size = 1; require('z');",
  );
  expect(imported).toEqual(["fs, * as fs", "x, a, b as c", "y, e as d", "z"]);
  expect(map).toEqual(["variable size: const size = 1"]);
});

test.each([
  "(function () { BODY })();",
  "(function () { BODY }).call(this);",
  "!function () { BODY }();",
  "(() => { BODY })();",
  "(function (root, factory) { factory() })(this, function () { BODY });",
  "define(['a'], function (a) { BODY });",
])("looks inside the wrapper %s", async (wrapper) => {
  const body = "var run = function (/* none */) { (function () { var local })() };";
  const { map } = await outline("a.js", wrapper.replace("BODY", body));
  expect(map).toEqual(["function run: var run = function ()"]);
});

test("tells class fields from methods", async () => {
  const { map } = await outline("a.jsx", "class P { n = 0; static #tap = () => <b />; }");
  expect(map.slice(1)).toEqual(["  property P.n: n = 0", "  method P.#tap: static #tap = () =>"]);
});

test("a prototype's methods are exported with their class, and a wrapper's locals are not", async () => {
  const { names, exported } = await outline(
    "a.js",
    `
    export function Tab() {}
    Tab.prototype = { close() {} };
    export const id = (() => { let next = 0; return { take() {} } })();`,
  );
  expect(names).toContain("id.next");
  expect(exported).toEqual(["Tab", "Tab", "Tab.close", "id", "id.take"]);
});

test("an export may be named after a keyword, and JSX may hold a bare &", async () => {
  const source = 'const a = <a href="?b&c">R&D</a>;\nexport { a as null, a as plain, a as default };';
  const { exports, problem } = await outline("a.js", source);
  expect(exports.map(({ name }) => name)).toEqual(["null", "plain", "default"]);
  expect(problem).toBeUndefined();
});
