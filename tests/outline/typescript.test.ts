import { expect, test } from "vitest";
import { outline, repeat } from "./helpers.js";

test("functions in variables and fields are functions, and data stays data", async () => {
  const { map } = await outline(
    "a.tsx",
    `
    export const total = async <T,>(xs: T[]) => { return 7 }, limit = 2;
    const Row = memo(() => null);
    const doubled = xs.map((x) => x * 2);
    class P { n = 0; tap = () => {} }`,
  );
  expect(map).toEqual([
    "function total: export const total = async <T,>(xs: T[]) =>",
    "variable limit: export const limit = 2",
    "function Row: const Row = memo(() => …)",
    "variable doubled: const doubled = xs.map((x) => …)",
    "class P: class P",
    "  property P.n: n = 0",
    "  method P.tap: tap = () =>",
  ]);
});

test("lists the less common declarations under their owners", async () => {
  const { map } = await outline(
    "a.ts",
    `
    abstract class Base<T> extends Root<{ a: 1 }> { abstract run(): void; static { let hidden; } }
    namespace Shop { export enum Size { S, M = 2 } }
    declare module "pkg" { function load(): void }
    interface Callable { (a: 1): 2; new (): 3; [key: string]: 4; size?: { w: 1 } }
    type Point = { x: number; move(): void };
    type Shape =
      | { r: 1 }
      | { w: 2 };
    const { a, b: c } = make();`,
  );
  expect(map).toEqual([
    "class Base: abstract class Base<T> extends Root<{ a: 1 }>",
    "  method Base.run: abstract run(): void",
    "module Shop: namespace Shop",
    "  enum Shop.Size: export enum Size",
    "    property Shop.Size.S: S",
    "    property Shop.Size.M: M = 2",
    'module pkg: declare module "pkg"',
    "  function pkg.load: function load(): void",
    "interface Callable: interface Callable",
    "  method Callable.(): (a: 1): 2",
    "  method Callable.new: new (): 3",
    "  property Callable.[]: [key: string]: 4",
    "  property Callable.size: size?: { w: 1 }",
    "type Point: type Point",
    "  property Point.x: x: number",
    "  method Point.move: move(): void",
    "type Shape: type Shape = { r: 1 } | { w: 2 }",
    "variable a: const { a, b: c } = make()",
    "variable c: const { a, b: c } = make()",
  ]);
});

test("each overload and accessor keeps its signature and place", async () => {
  const { symbols, exports } = await outline(
    "a.ts",
    `
    export function put(k: number): void;
    export function put(k: string): void;
    export function put(k: unknown) {}
    class Box { get size() { return 1 } set size(n) {} }`,
  );
  expect(symbols.map(({ line, column, signature }) => `${line}:${column} ${signature}`)).toEqual([
    "1:1 export function put(k: number): void",
    "2:1 export function put(k: string): void",
    "3:1 export function put(k: unknown)",
    "4:1 class Box",
    "4:13 get size()",
    "4:37 set size(n)",
  ]);
  expect(exports).toEqual([{ name: "put", line: 1 }]);
});

test("a symbol starts at its decorator and knows its doc and branches", async () => {
  const { symbol } = await outline(
    "a.ts",
    `
    export class Cart {
      // ------
      /**
       * Adds an item.
       * @param item What to add.
       */
      @logged()
      add(item) {
        if (item && item.id) for (const part of item.parts) use(part ?? 0);
      }
      size = 0; // Not the doc of the next line.
      clear() {}
    }`,
  );
  expect(symbol("Cart.add")).toEqual({
    name: "add",
    kind: "method",
    parent: "Cart",
    container: 0,
    signature: "@logged() add(item)",
    line: 7,
    column: 3,
    endLine: 10,
    endColumn: 4,
    exported: true,
    complexity: 5,
    doc: "Adds an item.\n@param item What to add.",
    docLine: 3,
  });
  expect(symbol("Cart.clear").doc).toBeUndefined();
});

test("signatures hold no comment, body or long value", async () => {
  const { symbols } = await outline(
    "a.ts",
    `
    function send(
      to: string, // who
      /* how */ retry = () => { secret() },
    ): {} {}
    const table = [${repeat(40, (i) => `${i}, `)}];
    @Component({
      template: "<p>long</p>",
    })
    export class View {}
    ${repeat(30, (i) => `@Documented("reason ${i}") `)}export class Crowded {}`,
  );
  expect(symbols.map(({ signature }) => signature)).toEqual([
    "function send(to: string, retry = () => {…}): {}",
    "const table = …",
    "@Component(…) export class View",
    "export class Crowded",
  ]);
});

test("cuts long signatures and docs between characters", async () => {
  for (const padding of ["", "x"]) {
    const rockets = padding + "🚀".repeat(5000);
    const [symbol] = (await outline("a.ts", `/** ${rockets} */\nfunction f(a = "${rockets}") {}`)).symbols;
    for (const text of [symbol.signature, symbol.doc]) {
      expect(text.length).toBeLessThanOrEqual(500);
      expect(text.endsWith("🚀…")).toBe(true);
    }
  }
});

test("lists an object's functions and routes, but nothing local", async () => {
  const { map } = await outline(
    "a.ts",
    `
    const api = router({ size: 1, ping() { const a = 1 }, list: base.query(() => { const b = 2 }) });
    describe("api", () => { function helper() {} });
    for (const item of items) { const c = 3 }`,
  );
  expect(map.slice(1)).toEqual([
    "  method api.ping: ping()",
    "  property api.list: list: base.query(() => {…})",
  ]);
});

test("reads every form of import", async () => {
  const { imported } = await outline(
    "a.ts",
    `
    import main, { a, type B as C } from "./one.js";
    import * as all from "two";
    import "three";
    import four = require("four");
    export { d as e } from "five";
    async function later() { const { f } = await import("six"); }`,
  );
  expect(imported).toEqual([
    "./one.js, default as main, a, B as C",
    "two, * as all",
    "three",
    "four, * as four",
    "five, d as e",
    "six, f",
  ]);
});

// Wrong on purpose: a specifier that is computed is not followed.
test("misses a computed import", async () => {
  expect((await outline("a.ts", "import('./' + name); require(name);")).imports).toEqual([]);
});

test("reads every form of export", async () => {
  const { exports, exported } = await outline(
    "a.ts",
    `
    const a = 1, hidden = 2;
    export { a as b };
    export default class Shop { open() {} private lock() {} #key = 1 }
    export * from "./all.js";
    export * as ns from "./ns.js";
    export { x as y } from "./x.js";
    export namespace N { export const inner = 1; const own = 2 }`,
  );
  expect(exports).toEqual([
    { name: "b", local: "a", line: 2 },
    { name: "default", local: "Shop", line: 3 },
    { name: "*", source: "./all.js", line: 4 },
    { name: "ns", local: "*", source: "./ns.js", line: 5 },
    { name: "y", local: "x", source: "./x.js", line: 6 },
    { name: "N", line: 7 },
  ]);
  expect(exported).toEqual(["a", "Shop", "Shop.open", "N", "N.inner"]);
});

test.each([
  ["export default function (a) { b() }", "function default: export default function (a)"],
  ["export default class extends B {}", "class default: export default class extends B"],
  ["export default { a: 1 } satisfies B;", "variable default: export default { a: 1 } satisfies B"],
  ["export default a as B;", "variable default: export default a as B"],
  ["export default define({ a: 1 });", "variable default: export default define({ a: 1 })"],
])("names a nameless default export: %s", async (source, line) => {
  expect(await outline("a.ts", source)).toMatchObject({ map: [line], exported: ["default"] });
});

test("a cast in angle brackets parses in .ts", async () => {
  const { names, problem } = await outline("a.ts", "const n = <number>v;\nfunction after() {}");
  expect(names).toEqual(["n", "after"]);
  expect(problem).toBeUndefined();
});

test.each([
  ["a.tsx", `const Link = () => <a href="/p?a=1&b=2" title='R&D'>{b && c} Q&A & more</a>;`, ["Link"]],
  ["a.ts", "export type * from './a'; export type * as b from './b';", []],
  ["a.ts", "interface Box<in out A, out B = A,\n  /** C. */ in C extends A,\n  out D\n> {}", ["Box"]],
  ["a.ts", "abstract class A { abstract override b: string }", ["A", "A.b"]],
])("reads valid code that the grammar rejects: %s %s", async (path, source, declared) => {
  const { names, problem } = await outline(path, `${source}\nfunction after() {}`);
  expect({ names, problem }).toEqual({ names: [...declared, "after"], problem: undefined });
});

test("what is masked for the parser stays in signatures and exports", async () => {
  const { map, exports } = await outline("a.ts", "export type * from './a';\ninterface Box<out A> {}");
  expect(map).toEqual(["interface Box: interface Box<out A>"]);
  expect(exports).toEqual([{ name: "*", source: "./a", line: 1 }]);
});

// Wrong on purpose: this is valid.
test("a gap in the grammar loses no symbol, and is reported", async () => {
  expect(await outline("a.ts", 'type A = import("a").B<string>[];\nfunction after() {}')).toMatchObject({
    names: ["A", "after"],
    problem: "syntax error at line 1",
  });
});

test("a mapped type has no members", async () => {
  const { map } = await outline("a.ts", "type Flags<T> = { [K in keyof T]: boolean };");
  expect(map).toEqual(["type Flags: type Flags<T> = { [K in keyof T]: boolean }"]);
});

test("generators in an object are members, like other functions", async () => {
  const source = "const api = router({ a: function* () {}, b: base.subscription(async function* () {}) });";
  expect((await outline("a.ts", source)).names).toEqual(["api", "api.a", "api.b"]);
});

test.each([
  ["serve({ fetch() {} });", []],
  ["if (a) await run({ step: () => 1 });", []],
  ["void (async () => { const local = 1 })();", []],
  ["const a = (() => { const local = 1 })();", ["a"]],
  ["const a = [link({ enabled: () => true })];", ["a"]],
  ["const { a, b } = setUp({ session() {} });", ["a", "b"]],
])("a function that no name leads to is not listed: %s", async (source, names) => {
  expect((await outline("a.ts", source)).names).toEqual(names);
});

// Wrong on purpose: `A.size` is a property.
test("a parameter property is only in its constructor's signature", async () => {
  const { map } = await outline("a.ts", "class A { constructor(private size: number) {} }");
  expect(map.slice(1)).toEqual(["  method A.constructor: constructor(private size: number)"]);
});
