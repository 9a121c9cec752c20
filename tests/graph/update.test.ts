import fc from "fast-check";
import { expect, test } from "vitest";
import { json, link } from "./helpers.js";

const START = {
  "rates.ts": "export function tax() {}\n",
  "use.ts": "import { tax, fee } from './rates';\ntax();\nfee();\n",
  "apart/other.ts": "export const other = 1;\n",
};

test("an edit inside a function links one file, and keeps the edges into it", async () => {
  const { links } = await link(START);
  const after = await link(
    { ...START, "rates.ts": "// Rates.\nexport function tax() { return 1; }\n" },
    links,
  );
  expect(after.relinked).toEqual(["rates.ts"]);
  expect(after.graph.usagesOf(["rates.ts"])[0]).toEqual([{ references: 2, isTested: false }]);
});

test("a new type links no file that only uses its members' names", async () => {
  const files = {
    "a.ts": "export class A { next() {} }\n",
    "b.ts": "import { A } from './a';\nnew A().next();\n",
  };
  const { links } = await link(files);
  expect((await link({ ...files, "a.ts": `${files["a.ts"]}class B { next() {} }` }, links)).relinked).toEqual(
    ["a.ts"],
  );
  expect((await link({ ...files, "a.ts": "export class A {}" }, links)).relinked).toEqual(["a.ts", "b.ts"]);
});

test("a new definition links the files that were waiting for it", async () => {
  const { links } = await link(START);
  const after = await link(
    { ...START, "rates.ts": "export function fee() {}\nexport function tax() {}\n" },
    links,
  );
  expect(after.relinked).toEqual(["rates.ts", "use.ts"]);
  expect(after.graph.dependenciesOf("use.ts")).toEqual([
    { path: "rates.ts", weight: 5, confidence: "resolved" },
  ]);
});

test("centrality follows use, and averages 1", async () => {
  const { graph } = await link(START);
  const ranks = Object.keys(START).map((path) => graph.centralityOf(path));
  expect(ranks[0]).toBeGreaterThan(ranks[1]);
  expect(ranks[0] + ranks[1] + ranks[2]).toBeCloseTo(3);
});

/** Each file's versions. They shadow, satisfy and redirect one another's imports. */
const VERSIONS = {
  "app/a.ts": [
    "import { A, f } from '~/b';\nnew A().m().n();\nf();",
    "import * as b from 'lib';\nb.f().n();\nx.purgeAll();",
  ],
  "app/b.ts": [
    "export * from './c';",
    "export class A { m(): A {} n() {} }\nexport function f() {}",
    "export { g as f } from 'lib';",
  ],
  "app/b/index.ts": ["export function f() {}\nexport class A { purgeAll() {} }"],
  "app/c.ts": [
    "import { B } from 'lib';\nexport class A { m(): B {} }",
    "import { B } from 'lib';\nexport class A extends B {}",
  ],
  "app/tsconfig.json": [
    json({ extends: "../base.json" }),
    json({ compilerOptions: { paths: { "~/*": ["../lib/src/*"] } } }),
  ],
  "base.json": [json({ compilerOptions: { paths: { "~/*": ["app/*"] } } }), "{}"],
  "lib/package.json": [
    json({ name: "lib", main: "dist/index.js" }),
    json({ name: "lib", main: "dist/b.js" }),
    json({ name: "other" }),
  ],
  "lib/src/index.ts": [
    "export class B { n() {} m(): B {} }\nexport function g(): B {}",
    "export function f(): B {}\nexport class B { n() {} }",
  ],
  "lib/src/b.ts": ["export const f = 1, g = 2;"],
  "go.mod": ["module m", "module n"],
  "p/a.go": ["package p\ntype T struct{}\nfunc New() T {}", "package p\nfunc New() U {}\ntype T struct{ U }"],
  "p/b.go": ["package p\nfunc (T) Run() {}", "package p\ntype U struct{}\nfunc (U) Run() {}"],
  "main.go": ['package main\nimport "m/p"\nfunc main() { p.New().Run() }'],
  "py/__init__.py": ["", "from .b import f"],
  "py/a.py": ["from py import f, b\nf()\nb.f()", "import b\nb.f()"],
  "py/b.py": ["def f(): pass", "def g(): pass\ndef f(): pass"],
  "src/lib.rs": ["mod a;\npub fn f() {}", "mod a;\npub use a::g as f;"],
  "src/a.rs": ["use crate::f;\npub fn g() { f(); }"],
  "j/A.java": ["package j; class A { void f() { B.g(); } }"],
  "k/B.java": ["package j; class B { static void g() {} }", "package k; class B {}"],
};

test("after any edits, the links equal those made from nothing", async () => {
  const paths = Object.keys(VERSIONS);
  // A version past the last one removes the file.
  const edit = fc
    .constantFrom(...paths)
    .chain((path) => fc.tuple(fc.constant(path), fc.nat(VERSIONS[path].length)));
  const comparable = ({ links: { links }, graph }) => {
    const pathOf = new Map(links.map(({ id, path }) => [id, path]));
    return links.map(({ path, key, surface, targets, probes, defined, loose, looseCounts }) => ({
      ...{ path, key, surface, defined, loose, looseCounts },
      imports: graph.importsOf(path),
      probes: [...probes].sort(),
      targets: Array.from(targets, (value, at) => (at % 3 === 0 ? pathOf.get(value) : value)),
    }));
  };
  const property = fc.asyncProperty(
    fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 8, maxLength: 12 }),
    async (rounds) => {
      const texts = Object.fromEntries(paths.map((path) => [path, VERSIONS[path][0]]));
      let current = await link(texts);
      for (const edits of rounds) {
        for (const [path, version] of edits) {
          texts[path] = VERSIONS[path][version];
          if (texts[path] === undefined) delete texts[path];
        }
        current = await link(texts, current.links);
        expect(comparable(current)).toEqual(comparable(await link(texts)));
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 40 });
});
