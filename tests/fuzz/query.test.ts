import fc from "fast-check";
import { expect, test } from "vitest";
import { RepobriefError } from "../../src/core/errors.js";
import { parseManifest } from "../../src/graph/manifests/read.js";
import { matchPattern } from "../../src/pack/select/patterns.js";
import { resolveTarget } from "../../src/pack/select/targets.js";
import { createRegexEngine } from "../../src/queries/grep/regex-engine.js";
import { READERS } from "../../src/rank/packages/readers.js";
import { parseQuery } from "../../src/retrieve/query/query.js";
import { openCorpus } from "../search/helpers.js";
import { folder, functions, stubs, tempFolder } from "../support/workspace.js";

const runs = (numRuns: number) => ({ seed: 11, numRuns });

const SHARP = [
  ..."\"'`()[]{}<>*?:#./\\|^$+-,!= \t\n0",
  "\r\n",
  "**",
  "<!--",
  "é",
  "运",
  "🚀",
  "\ud800",
  "9999999999",
];

/** A sample with a few stretches replaced, repeated, or taken from another sample. */
function mutated(samples: string[], pieces = SHARP) {
  const sample = fc.constantFrom(...samples);
  const borrowed = fc.tuple(sample, fc.nat()).map(([text, at]) => text.slice(at % text.length).slice(0, 12));
  const edit = fc.record({
    at: fc.nat(),
    length: fc.nat(6),
    piece: fc.oneof(fc.constantFrom("", ...pieces), borrowed),
    times: fc.constantFrom(1, 1, 1, 2, 4),
  });
  return fc.tuple(sample, fc.array(edit, { maxLength: 4 })).map(([text, edits]) =>
    edits.reduce((so, { at, length, piece, times }) => {
      const start = at % (so.length + 1);
      return so.slice(0, start) + piece.repeat(times) + so.slice(start + length);
    }, text),
  );
}

/** Undefined if the input is refused with a next step. Any other error fails the test. */
async function unlessRefused<T>(action: () => T) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof RepobriefError)) throw error;
    expect(error.hint).not.toBe("");
    return undefined;
  }
}

const REPORTS = [
  "Cart.add() loses the price\n\n<!-- Describe it -->\n### Steps\n- [x] I searched\nAfter `cart.add(item)` the total is wrong, as in #123.\n```js\nconst total = cart.items.reduce(sum);\n```\nhttps://github.com/a/b/blob/main/src/cart.ts#L12",
  "Traceback (most recent call last):\n  File \"C:\\app\\shop\\api.py\", line 9, in post\n    pay()\n~/shop/pay.py in charge(card)\n----> 3 fail()\nValueError: no price is known for 'apple' in the list",
  "TypeError: x is not a function\n    at Cart.add (/app/src/cart.ts:12:5)\n    at async post (file:///app/api.js:4:1)",
  "java.lang.IllegalStateException: closed\n\tat java.base/com.shop.Cart$Line.<init>(Cart.java:12)",
  "panic: index out of range [3]\nshop.Add(0x1)\n\t/src/shop/cart.go:12 +0x1d\nthread 'main' panicked at src/cart.rs:12:5",
  'which files import "src/pay.ts"?',
  "what does the method `Cart::add` call",
];

test("a mangled report is still a query", () => {
  const property = fc.property(
    fc.oneof(mutated(REPORTS), mutated(REPORTS), fc.string({ unit: "binary" })),
    (text) => {
      const { terms, locations, quotes, length } = parseQuery(text);
      const weights = Object.values(terms).flatMap((reading) => [...reading.values()]);
      expect(weights.every((weight) => weight > 0 && weight < Infinity)).toBe(true);
      expect(locations.every(({ line = 0, depth = 0 }) => Number.isInteger(line) && depth >= 0)).toBe(true);
      expect(quotes).not.toContain("");
      expect(length >= 0 && length <= 1).toBe(true);
    },
  );
  fc.assert(property, runs(500));
});

const PATHS = ["a.ts", "app/(shop)/cart.tsx", "app/[id]/page.ts", "c#/x.cs", "src/lib/b.ts"];
const GLOBS = [
  "src/**/*.{ts,tsx}",
  "app/[id]/*.ts",
  "/app/(shop)/",
  "**/[!a-c]?*.[[:alpha:]]s",
  "{a,{src,c\\#}/*}",
];

test("a mangled path names lines that are there, or is refused", async () => {
  const { root } = folder({ ...stubs(...PATHS), "a.ts": functions("step", 3) });
  const { corpus } = await openCorpus(root, tempFolder());
  const targets = [
    "a.ts:10-80",
    "a.ts:3-",
    "a.ts:2:5",
    "a.ts#L2-L4",
    "a.ts#step1",
    "c#/x.cs#Cart::add",
    ...GLOBS,
  ];
  const property = fc.asyncProperty(mutated(targets), async (text) => {
    const target = await unlessRefused(() => resolveTarget(corpus, text));
    for (const { startLine, endLine } of (target?.kind === "file" && target.parts) || [])
      expect(startLine >= 1 && startLine <= endLine && endLine <= 21).toBe(true);
  });
  await fc.assert(property, runs(500));
});

test("a mangled pattern that matches a path matches all below it, and an escaped name matches itself", async () => {
  const files = PATHS.flatMap((path) => [{ path }, { path: `${path}/inner` }]);
  const property = fc.asyncProperty(mutated(GLOBS), async (pattern) => {
    const paths = (await unlessRefused(() => matchPattern(files, pattern)))?.map(({ path }) => path) ?? [];
    for (const path of paths.filter((each) => PATHS.includes(each))) expect(paths).toContain(`${path}/inner`);
    const path = `x${pattern.replaceAll("/", "")}`;
    expect(matchPattern([{ path }], path.replace(/\W/gu, "\\$&"))).toEqual([{ path }]);
  });
  await fc.assert(property, runs(500));
});

test("a mangled expression is refused, or the lines that it matches have its literals", async () => {
  const lines = ["retryUpload(file)", "const ÉTÉ = 12;", "a.b[0] | c", "", "运费 fee"];
  const patterns = [
    "retry\\w*\\(",
    "^const (ÉTÉ|x) = \\d{1,3};$",
    "a\\.b\\[[0-9]\\]",
    "(?i)FEE|\\p{Han}+",
    "\\bfile\\b",
  ];
  const property = fc.asyncProperty(
    mutated(patterns),
    fc.boolean(),
    fc.boolean(),
    async (text, regex, ignoreCase) => {
      const engine = createRegexEngine();
      const required = await unlessRefused(() => engine({ pattern: { text, regex, ignoreCase } }));
      const [found = []] = engine({ haystacks: [{ text: lines.join("\n") }], limit: 9 });
      for (const line of found.map((number) => lines[number - 1].toLowerCase()))
        expect(required.some((literals) => literals.every((each) => line.includes(each.toLowerCase())))).toBe(
          true,
        );
    },
  );
  await fc.assert(property, runs(300));
});

const GRADLE = 'description = "The shop"\ndependencies {\n  api(project(":core:cart"))\n}\n';
const MANIFESTS = {
  "Cargo.toml":
    '[package]\nname = "shop"\npublish = false\n[lib]\npath = "l.rs"\n[[bin]]\npath = "m.rs"\n[dependencies]\na = { package = "b" }\n',
  "go.mod": "module example.com/shop/v2\n\nrequire (\n\texample.com/cart v1.0.0\n)\n",
  "pyproject.toml":
    '[project]\nname = "my-shop"\ndependencies = ["cart>=1"]\nclassifiers = ["Private :: No"]\n[project.scripts]\nshop = "shop.cli:main"\n',
  "setup.cfg": "[metadata]\nname = shop\ndescription = The shop\n",
  "setup.py": 'from setuptools import setup\nsetup(name="shop", description="The shop")\n',
  "pom.xml":
    '<?xml version="1.0"?><project a="b"><!-- c --><artifactId>shop</artifactId><name><![CDATA[A & B]]></name><dependencies><dependency><artifactId>c&amp;d</artifactId><optional/></dependency></dependencies></project>',
  "build.gradle": GRADLE,
  "build.gradle.kts": GRADLE,
  "package.json":
    '{"name":"shop","bin":{"a":"./dist/a.js"},"exports":{".":{"import":["./dist/i.js"]},"./*":"./dist/*.js"},"dependencies":{"cart":"1"}}',
};

test.each([...READERS])("a mangled %s declares only text", (fileName, read) => {
  const pieces = [...SHARP, "null", "1", "[]", "{}", "true", "__proto__", "</a>", "<![CDATA["];
  const property = fc.property(mutated([MANIFESTS[fileName]], pieces), (text) => {
    const fields = () => parseManifest(fileName, text, () => undefined);
    const {
      name = "",
      purpose = "",
      entries,
      dependencies,
    } = read({ text, fields, folder: "p", exists: () => true });
    expect([name, purpose, ...entries, ...dependencies].filter((each) => typeof each !== "string")).toEqual(
      [],
    );
  });
  fc.assert(property, runs(100));
});
