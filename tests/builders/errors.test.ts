import { readdirSync, readFileSync } from "node:fs";
import { Readable } from "node:stream";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { buildFixContext } from "../../src/builders.js";
import { readOutput } from "../../src/cli/check-output.js";
import { folder, stubs } from "../support/workspace.js";
import { PROJECTS } from "./broken-projects.js";

const CAPTURED = new URL("captured/", import.meta.url);
const captured = (name) => readFileSync(new URL(name, CAPTURED), "utf8");

const DOTNET_TESTS = [
  "Tests/CartTests.cs:7 Shop.CartTests.AddsPrices Values differ\nExpected: 2\nActual: -2",
  "Tests/Cart.cs:5 Shop.CartTests.IsZeroWhenEmpty Index was outside",
];
const MSBUILD_ERRORS = ["undefined:undefined CS5001 Program does not", "Till/Till.cs:3 CS0103 The name"];
const IN_WEB = "web/cart.js:2 TypeError: Cannot read";

/** Each error as its place and its trace, its code or test, and the start of its message. */
const EXPECTED = {
  tsc: [
    "src/my app/main.ts:3 TS2322 Type 'number' is not",
    "src/my app/main.ts:4 TS2741 Property 'price'",
    "src/my app/main.ts:6 TS2345 Argument of type",
  ],
  "tsc-options": ["undefined:undefined TS5025 Unknown compiler option"],
  eslint: [
    "src/a.js:3 no-undef 'missing' is not defined",
    "src/b.js:1 Parsing error",
    "src/a.js:1 no-unused-vars 'unused'",
  ],
  biome: [
    "src/a.js:2 lint/suspicious/noDebugger This is an",
    "src/a.js:undefined format Formatter",
    "src/a.js:1 lint/correctness/noUnusedVariables This variable",
  ],
  vitest: [
    "src/broken.test.ts:1 Error: Cannot find module",
    "src/cart.test.ts:5 total > adds prices AssertionError: expected -2",
    "src/cart.ts:6 total > is zero when empty RangeError",
  ],
  jest: [
    "src/cart.test.js:5 total › adds prices expect(received)",
    "src/cart.js:2 total › is zero when empty RangeError",
    "src/broken.test.js:1 Cannot find module",
  ],
  node: ["src/cart.js:2 RangeError: the cart is empty"],
  "node-syntax": ["src/syntax.js:2 SyntaxError"],
  "node-test": ["src/checks.js:4 adds prices Expected values"],
  python: ["shop/cart.py:6 ValueError: the cart", "main.py:6 RuntimeError"],
  "python-syntax": ["syntax.py:1 SyntaxError"],
  pytest: [
    "tests/test_cart.py:5 test_adds_prices assert -2 == 2",
    "shop/cart.py:6 TestEmpty.test_is_zero ValueError",
  ],
  "pytest-short": [
    "tests/test_cart.py:5 test_adds_prices assert -2 == 2",
    "shop/cart.py:6 TestEmpty.test_is_zero ValueError",
  ],
  "pytest-summary": [
    "tests/test_cart.py:undefined test_adds_prices assert",
    "tests/test_cart.py:undefined TestEmpty::test_is_zero ValueError",
  ],
  "pytest-collect": ["broken/test_import.py:1 ModuleNotFoundError"],
  mypy: [
    'shop/cart.py:11 list-item List item 0 has incompatible type "str"; expected "int"',
    'shop/cart.py:11 name-defined Name "missing"',
  ],
  ruff: ["shop/cart.py:1 F401 `os` imported", "shop/cart.py:11 F821 Undefined name"],
  "ruff-concise": [
    "shop/cart.py:1 F401 `os` imported",
    "shop/cart.py:11 F821 Undefined name",
    "syntax.py:1 invalid-syntax Expected a",
    "syntax.py:1 invalid-syntax Expected `)`",
  ],
  "go-build": ["broken/broken.go:4 undefined: missing", "broken/broken.go:5 cannot use"],
  "go-vet": ["broken/broken.go:4 undefined: missing", "vetted/vetted.go:6 fmt.Printf format"],
  "go-test": ["cart/cart_test.go:11 TestAdds/one got -2", "cart/cart.go:4 TestEmpty panic: runtime error"],
  "go-test-verbose": [
    "cart/cart_test.go:11 TestAdds/one got -2",
    "cart/cart.go:4 TestEmpty panic: runtime error",
  ],
  cargo: [
    "examples/broken.rs:2 E0308 mismatched types\nexpected `&[i32]`",
    "examples/broken.rs:3 E0425 cannot find",
    "src/lib.rs:2 unused variable",
  ],
  "cargo-test": [
    "src/lib.rs:8 adds_prices assertion `left == right` failed\nleft: -2",
    "src/lib.rs:2 unused variable",
  ],
  javac: ["src/shop/Broken.java:4 incompatible types", "src/shop/Broken.java:5 cannot find symbol\nsymbol:"],
  java: ["src/shop/Cart.java:5 java.lang.ArrayIndexOutOfBoundsException"],
  gcc: [
    "main.c:5 too many arguments",
    "main.c:5 ‘missing’ undeclared",
    "main.c:4 -Wunused-variable unused variable",
  ],
  "gcc-link": ["unlinked.c:4 undefined reference"],
  "dotnet-build": [
    "Shop/Till.cs:6 CS0029 Cannot implicitly",
    "Shop/Till.cs:7 CS0103 The name",
    "Shop/Till.cs:5 CS0168 The variable",
  ],
  "dotnet-run": ["Run/Cart.cs:3 System.IndexOutOfRangeException"],
  kotlinc: ["src/shop/Till.kt:4 initializer type mismatch", "src/shop/Till.kt:5 unresolved reference"],
  "gradle-test": [
    "src/test/java/shop/CartTest.java:8 CartTest.isZeroWhenEmpty java.lang.ArrayIndex",
    "src/test/java/shop/CartTest.java:5 CartTest.addsPrices java.lang.AssertionError",
  ],
  "gradle-script": ["tools/build.gradle:3 A problem occurred evaluating"],
  ruby: ["lib/cart.rb:2 ArgumentError: the cart is empty"],
  "ruby-syntax": ["syntax.rb:2 syntax error"],
  rspec: [
    "spec/cart_spec.rb:5 total adds prices expected: 2\ngot: -2",
    "lib/cart.rb:2 total is zero when empty ArgumentError: the cart is empty",
  ],
  "rspec-load": ["broken/load_spec.rb:2 NameError: uninitialized constant Missing"],
  minitest: [
    "lib/cart.rb:2 CartTest#test_is_zero_when_empty ArgumentError",
    "test/cart_test.rb:6 CartTest#test_adds_prices Expected: 2\nActual: -2",
  ],
  rails: [
    "app/views/carts/show.html.erb:2 CartTest#test_shows_the_cart ActionView::Template::Error",
    "app/models/cart.rb:3 CartTest#test_is_zero_without_prices NoMethodError",
    "test/cart_test.rb:6 CartTest#test_adds_prices Expected: 2\nActual: -2",
  ],
  "dotnet-test": DOTNET_TESTS,
  "dotnet-test-terminal": DOTNET_TESTS,
  "msbuild-import": ["Broken/Broken.csproj:3 MSB4019 The imported project"],
  "msbuild-nodes": MSBUILD_ERRORS,
  "msbuild-terminal": MSBUILD_ERRORS,
  "clang-cl": ["native/till.cpp:4 no matching function"],
  "lld-link": ["native/main.cpp:4 undefined symbol"],
  foreman: [IN_WEB],
  concurrently: [IN_WEB, "api/till.py:2 NameError"],
  pnpm: [IN_WEB],
  turbo: [IN_WEB],
  php: ["src/cart.php:3 Uncaught RangeException: the cart", "main.php:3 Undefined variable"],
  "php-syntax": ["syntax.php:2 syntax error"],
  phpunit: [
    "src/cart.php:3 CartTest::testIsZeroWhenEmpty RangeException",
    "tests/CartTest.php:6 CartTest::testAddsPrices Failed asserting",
  ],
  esbuild: ["src/main.js:2 Could not resolve", "src/cart.ts:2 Unexpected"],
  vite: ["src/main.js:2 UNRESOLVED_IMPORT Could not resolve"],
  "vite-export": ['shop/main.js:1 MISSING_EXPORT "missing" is not'],
  vite6: ["src/main.js:undefined Could not resolve"],
  "vite6-export": ['shop/main.js:1 "missing" is not'],
  "next-types": ["typed/pages/index.tsx:2 Type error: Type 'string'"],
  "next-compile": [
    "broken/pages/index.js:undefined Module not found",
    "broken/pages/till.js:2 Expression expected",
  ],
  pyright: [
    "shop/till.py:1 reportMissingImports Import",
    'shop/till.py:5 reportUndefinedVariable "coins"',
    "shop/till.py:6 reportReturnType Type",
    "shop/till.py:5 reportUnusedExpression Expression",
  ],
};

function fixOf(file, change = (output) => output) {
  const name = file.replace(/(\.colour)?\.txt$/, "");
  const { root } = folder(Object.values(PROJECTS).find(({ commands }) => name in commands).files);
  return { name, ...buildFixContext({ output: change(captured(file), root) }, { root }) };
}

test.each(readdirSync(CAPTURED))("%s is understood, here or on another machine, and with CRLF", (file) => {
  const here = (output, root) => output.replaceAll("/project", root).replaceAll("\n", "\r\n");
  for (const { name, status, errors, files, output } of [fixOf(file), fixOf(file, here)]) {
    const told = errors.map(({ file, line, code, test, message }) =>
      [`${file}:${line}`, code ?? test, message].filter(Boolean).join(" "),
    );
    expect(told.map((each, at) => each.slice(0, EXPECTED[name][at]?.length))).toEqual(EXPECTED[name]);
    expect(status).toBe("failed");
    expect(files.map(({ path }) => path)).toEqual(
      expect.arrayContaining(errors.flatMap(({ file }) => file ?? [])),
    );
    expect(output).not.toContain("\x1b");
  }
  if (file.includes(".colour")) expect(captured(file)).toContain("\x1b[");
});

test("a trace keeps the workspace's frames, innermost first", () => {
  const traceOf = (file) =>
    fixOf(file)
      .errors.at(-1)
      .trace.map(({ file, line }) => `${file}:${line}`);
  expect(
    ["node.txt", "vitest.txt", "pytest.txt", "go-test.txt", "java.txt", "clang-cl.txt"].map(traceOf),
  ).toEqual([
    ["src/main.mjs:3"],
    ["src/cart.test.ts:8"],
    ["tests/test_cart.py:10"],
    ["cart/cart_test.go:16"],
    ["src/shop/Cart.java:9"],
    ["native/till.h:1"],
  ]);
});

test("a progress display that was drawn over is not in the output", () => {
  expect(fixOf("msbuild-terminal.txt").output).toMatch(/^Restore complete .*\n(.*\n){4}Build failed .*\s*$/);
});

test("the prefixes of a CI log and of a task runner are passed over", () => {
  const plain = ["jest.txt", "rspec.txt", "php.txt"].map((file) => [file, fixOf(file).errors]);
  for (const prefix of [
    "2026-01-02T03:04:05.1234567Z ",
    "build\tRun npm test\t2026-01-02T03:04:05.1234567Z ",
    "@shop/web:test: ",
    "shop-web-1  | ",
    "db_1 | 2026-01-02T03:04:05.123456789Z ",
    "2026-01-02T03:04:05.1234567Z #12 3.456 ",
    "2026-01-02T03:04:05.123456Z 01O ",
    "[2026-01-02T03:04:05.123Z] ",
    "03:04:05 web.1  | ",
    "[0] ",
    "[pod/web-7d9f/app] ",
  ])
    for (const [file, errors] of plain)
      expect(fixOf(file, (output) => output.replace(/^/gm, prefix)).errors, prefix).toEqual(errors);
});

test("what is not understood is passed on whole, and never shown as clean", () => {
  const [{ root }, output] = [folder(), `Segmentation fault\n${"x".repeat(5000)}\n`];
  for (const [exitCode, status] of [
    [139, "failed"],
    [null, "failed"],
    [undefined, "unknown"],
  ])
    expect(buildFixContext({ output, exitCode }, { root })).toMatchObject({
      status,
      output,
      errors: [],
      _metadata: { warnings: [expect.stringContaining("passed on")] },
    });
  expect(buildFixContext({ output: "", exitCode: 0 }, { root }).status).toBe("passed");
  const long = buildFixContext(
    { output: `first\n${"noise\n".repeat(1e6)}last\n`, exitCode: 1 },
    { root, budget: 500 },
  );
  expect(long.output).toMatch(/^first\n.*\.\.\..*last$/s);
  expect(long._metadata).toMatchObject({
    truncated: true,
    estimatedTokens: expect.toSatisfy((tokens) => tokens <= 500),
  });
});

test("a path is found from a package's folder, but not in a library, outside, or where it is ignored", () => {
  const outside = folder({ "far.ts": "outside text" });
  const { root } = folder({
    ...stubs("web/src/a.ts", "api/src/a.ts", "src/index.js", "C/b.ts"),
    ".aiignore": "private/",
    "private/p.ts": "private text",
  });
  const paths = [
    "src/a.ts",
    "/x/node_modules/lib/src/index.js",
    "D:\\ci\\C\\b.ts",
    "private/p.ts",
    outside.at("far.ts"),
  ];
  const output = `> cd ${root}/web\n${paths.map((path) => `${path}(1,1): error TS1: no\n`).join("")}`;
  const result = buildFixContext({ output }, { root });
  expect(result.errors.map(({ inWorkspace }) => inWorkspace)).toEqual([true, false, true, false, false]);
  expect(result.files.map(({ path }) => path)).toEqual(["web/src/a.ts", "C/b.ts"]);
  expect(JSON.stringify(result)).not.toMatch(/(private|outside) text/);
});

test("the source is ten lines each side of an error", () => {
  const { root } = folder({ "a.ts": "line\n".repeat(100) });
  const { files } = buildFixContext(
    { output: "a.ts(50,1): error TS1: no\na.ts(95,1): error TS1: no" },
    { root },
  );
  expect(files[0].ranges).toEqual([
    { startLine: 40, endLine: 60 },
    { startLine: 85, endLine: 100 },
  ]);
});

test("tsc gives the same places and messages with --pretty as without", () => {
  const told = (name) =>
    fixOf(name).errors.map(({ file, line, column, code, message }) => [file, line, column, code, message]);
  expect(told("tsc.colour.txt")).toEqual(told("tsc.txt"));
});

test.each([
  ["a byte-order mark", (text) => `\ufeff${text}`],
  [
    "a byte-order mark before a log's first time",
    (text) => `\ufeff${text.replace(/^/gm, "2026-01-02T03:04:05Z ")}`,
  ],
  ["UTF-16, as PowerShell writes it", (text) => iconv.encode(text.replaceAll("\n", "\r\n"), "utf-16")],
  ["CR alone", (text) => text.replaceAll("\n", "\r")],
  ["spaces at its line ends", (text) => text.replaceAll("\n", "  \n")],
  ["no-break spaces and long dashes", (text) => text.replaceAll(" - ", " – ").replaceAll(" ", "\u00a0")],
])("an output that was saved with %s gives the same errors", async (_name, save) => {
  for (const file of ["tsc.txt", "tsc.colour.txt", "vitest.txt", "python.txt"]) {
    const { output } = await readOutput(Readable.from([Buffer.from(save(captured(file)))]));
    const told = ({ errors }) => errors.map(({ file, line, code }) => [file, line, code]);
    expect(told(fixOf(file, () => output))).toEqual(told(fixOf(file)));
  }
});

test("on Windows too, a library's file is not taken for the workspace's of that name", () => {
  const { root } = folder(stubs("run/panic.go", "cart/cart.go", "json/decoder.py"));
  const output = [
    "panic: no\n\ngoroutine 1 [running]:",
    "\tD:/tools/sdk/runtime/panic.go:7 +0x1d\n\tD:/a/shop/cart/cart.go:1 +0x1d\n",
    '  File "C:\\Python312\\Lib\\json\\decoder.py", line 1\nValueError: no',
  ].join("\n");
  expect(buildFixContext({ output }, { root }).files.map(({ path }) => path)).toEqual(["cart/cart.go"]);
});

test("a long line is cut between characters", () => {
  const [error] = buildFixContext({ output: `  ● ${"q".repeat(1995)}🚀\n` }, { root: folder().root }).errors;
  expect(error.test).toBe("q".repeat(1995));
});
