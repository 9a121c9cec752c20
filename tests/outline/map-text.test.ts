import { expect, test } from "vitest";
import { outline } from "./helpers.js";

const LONG = "a".repeat(70);

test.each([
  [
    "a.ts",
    "class A<T> extends B { n = 0; tap = () => { go(); } }\nenum E { X, Y }\ntype P = { x: number };",
    [
      "1| class A<T> extends B {",
      "1|   n = 0;",
      "1|   tap = () => …;",
      "1| }",
      "2| enum E {",
      "2|   X,",
      "2|   Y,",
      "2| }",
      "3| type P = {",
      "3|   x: number;",
      "3| }",
    ],
  ],
  [
    "a.py",
    "class A(B):\n    @cache  # noqa\n    @property\n    def n(self):\n        return 1\nLIMIT = 3",
    ["1| class A(B):", "2|   @cache @property def n(self): ...", "6| LIMIT = 3"],
  ],
  [
    "a.go",
    "package a\ntype A struct {\n\tN int\n}\nfunc (a A) Run() {}",
    ["2| type A struct {", "3|   N int", "4| }", "5| func (a A) Run()"],
  ],
  [
    "a.rs",
    "struct Id(u32);\nimpl Id {\n  pub fn new() -> Self { Id(0) }\n}",
    ["1| struct Id(u32);", "2| impl Id {", "3|   pub fn new() -> Self;", "4| }"],
  ],
  ["A.java", "enum A {\n  X;\n  void run() {}\n}", ["1| enum A {", "2|   X,", "3|   void run();", "4| }"]],
  [
    "a.ts",
    `export const useCart = defineStore("cart", {\n  add() { ${LONG}; },\n  n: "${LONG}",\n});`,
    ['1| export const useCart = defineStore("cart", {', "2|   add(),", "4| })"],
  ],
  [
    "a.js",
    "export default define({\n  setup() {},\n});",
    ["1| export default define({", "2|   setup(),", "3| })"],
  ],
  ["a.ts", `const users = pgTable("users", { ${LONG}: text() });`, ['1| const users = pgTable("users", …);']],
  [
    "a.ts",
    "function f(o: {\n  a: string\n  b?: number[]\n  c(): void\n}) {}",
    ["1| function f(o: { a: string; b?: number[]; c(): void });"],
  ],
  ["a.scala", "val go = (x: Int) => launch(x)", ["1| val go = (x: Int) => …"]],
])("the map of %s looks like its code: %j", async (path, text, lines) => {
  expect((await outline(path, text)).text.trimEnd().split("\n")).toEqual(lines);
});

test("both names of a chained assignment are listed", async () => {
  const { names } = await outline("a.js", "res.set =\nres.header = function header(field) { go(); };");
  expect(names.sort()).toEqual(["res.header", "res.set"]);
});

test.each([
  [
    "a.ts",
    "function z() {}\nexport function a() {\n  if (x) {\n    go();\n}\nexport function b() {}\nexport class C {}\n",
    ["z", "a", "b", "C"],
  ],
  [
    "a.go",
    "package p\nfunc a() {\n\tif x {\n\t\tgo1()\n}\n\nfunc b() {}\ntype C struct{}\n",
    ["a", "b", "C"],
  ],
  ["a.rs", "fn a() {\n  if x {\n    go();\n}\nfn b() {}\nstruct C;\n", ["a", "b", "C"]],
])("in %s, a missing brace costs none of the definitions below it", async (path, text, expected) => {
  const { names, problem } = await outline(path, text);
  expect(names).toEqual(expected);
  expect(problem).toBe(`syntax error at line ${text.split("\n").indexOf("}") + 1}`);
});
