import { expect, test } from "vitest";
import { parseXml } from "../support/parsers.js";
import { folder, functions, newService, packOf } from "../support/workspace.js";

const README = `<p align="center"><img src="https://example.com/logo.png" alt="logo"></p>

# Shop

[![Build](https://example.com/badge.svg)](https://example.com/ci)

Shop sells things over HTTP.

## Sponsors

We thank Acme.

## Architecture

The client calls the server.

## License

Some licence.
`;

function npmPackage(name, size, manifest = {}) {
  return {
    [`packages/${name}/package.json`]: JSON.stringify({
      name: `@shop/${name}`,
      description: `The ${name}.`,
      main: "dist/index.js",
      ...manifest,
    }),
    [`packages/${name}/src/index.ts`]: `export { ${name}Start } from "./start";\n`,
    [`packages/${name}/src/start.ts`]: `export function ${name}Start(port: number) {}\n`,
    ...Object.fromEntries(
      Array.from({ length: size }, (_, index) => [
        `packages/${name}/src/part${index}.ts`,
        functions(`${name}Part${index}_`, 12),
      ]),
    ),
    [`packages/${name}/test/start.test.ts`]: functions("inTest", 20),
  };
}

const MONOREPO = {
  "README.md": README,
  "package.json": '{ "name": "root", "private": true }',
  ...npmPackage("server", 12),
  ...npmPackage("client", 8, { dependencies: { "@shop/server": "*", react: "*" } }),
  ...npmPackage("tiny", 0),
  ...Object.fromEntries(
    ["one", "two", "three"].flatMap((name) => [
      [`examples/${name}/package.json`, `{ "name": "${name}", "private": true }`],
      [`examples/${name}/index.ts`, functions("inExample", 40)],
    ]),
  ),
};

async function tableOf(files) {
  const { text } = await packOf(folder({ ...files, "filler.txt": "filler ".repeat(9000) }), {
    maxTokens: 3000,
  });
  return parseXml(text)
    .find(({ name }) => name === "packages")
    .text.trim()
    .split("\n")
    .slice(1);
}

test.each(["xml", "markdown", "plain"])(
  "in %s it explains the repository, and shows every published package",
  async (format) => {
    const { text, metadata } = await packOf(folder(MONOREPO), { maxTokens: 1500, format });
    const inOrder = [
      "Shop sells things over HTTP.",
      "The client calls the server.",
      "@shop/client | packages/client/ | src/index.ts | @shop/server | The client\n",
      "@shop/tiny | packages/tiny/ | src/index.ts | - | The tiny\n",
      "… examples, tests and tools: 3 in examples/",
      "function clientStart(",
      "function serverStart(",
      "function tinyStart(",
    ];
    const places = inOrder.map((part) => text.indexOf(part));
    expect(inOrder.filter((part) => !text.includes(part))).toEqual([]);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
    expect(text).not.toMatch(/badge|logo|Acme|licence|inTest|inExample/);
    expect(metadata.totalTokens).toBeLessThanOrEqual(1500);
  },
);

test("with room to spare, examples and tests still take under a tenth", async () => {
  const { text, selectedFiles } = await packOf(folder(MONOREPO), { maxTokens: 12_000 });
  const side = parseXml(text).filter(({ attributes }) => /examples\/|test\//.test(attributes.path ?? ""));
  expect(side.map((each) => each.text).join("").length).toBeLessThan(text.length / 10);
  expect(selectedFiles).toContainEqual(
    expect.objectContaining({ path: "packages/tiny/src/index.ts", reasons: ["an entry point"] }),
  );
});

test("a budgeted map chooses the same way, and headings come last", async () => {
  const docs = {
    "docs/guide.md": Array.from({ length: 50 }, (_, index) => `# Heading ${index}\n`).join("\n"),
  };
  const { text } = await newService().getCodeMap(folder({ ...MONOREPO, ...docs }).root, { maxTokens: 400 });
  for (const name of ["client", "server", "tiny"]) expect(text).toContain(`function ${name}Start(`);
  expect(text).not.toMatch(/inTest|inExample|Heading/);
});

test("open files are shown whole or around the cursor, and source stays within 70%", async () => {
  const openFiles = [
    "examples/one/index.ts:72",
    ...Array.from({ length: 12 }, (_, index) => `packages/server/src/part${index}.ts`),
  ];
  const { selectedFiles } = await packOf(folder(MONOREPO), { maxTokens: 4000, openFiles });
  expect(selectedFiles).toContainEqual(
    expect.objectContaining({ path: "examples/one/index.ts", ranges: [{ startLine: 71, endLine: 76 }] }),
  );
  expect(selectedFiles).toContainEqual(
    expect.objectContaining({ path: "packages/server/src/part0.ts", whole: true }),
  );
  expect(selectedFiles.reduce((total, { tokens }) => total + tokens, 0)).toBeLessThanOrEqual(4000 * 0.7);
});

test("the table reads each ecosystem's manifests", async () => {
  const pom = (name, rest) =>
    `<project><parent><artifactId>parent</artifactId></parent><!-- <name>x</name> --><artifactId>${name}</artifactId>${rest}</project>`;
  expect(
    await tableOf({
      "crate/Cargo.toml":
        '[package]\nname = "engine"\ndescription = "Runs. Fast and well."\n[dependencies]\nx = { package = "wheel" }',
      "crate/src/lib.rs": "pub fn run() {}",
      "go/go.mod": "module example.com/svc\n",
      "go/main.go": "// Command svc serves orders.\npackage main\n",
      "gradle/build.gradle.kts": 'dependencies { implementation(project(":libs:api")) }',
      "gradle/A.java": "class A {}",
      "maven/pom.xml": pom(
        "api",
        "<description>The API</description><dependencies><dependency><artifactId>gradle</artifactId><scope>test</scope></dependency><dependency><artifactId>engine</artifactId></dependency></dependencies>",
      ),
      "maven/B.java": "class B {}",
      "py/pyproject.toml": '[project]\nname = "wheel"\ndependencies = ["engine>=1"]',
      "py/src/wheel/__init__.py": '"""Turns round and round. More."""\n',
    }),
  ).toEqual([
    "engine | crate/ | src/lib.rs | wheel | Runs. Fast and well",
    "example.com/svc | go/ | main.go | - | Command svc serves orders",
    "gradle | gradle/ | - | api",
    "api | maven/ | - | engine | The API",
    "wheel | py/ | src/wheel/__init__.py | engine | Turns round and round",
  ]);
});

test("without manifests, the table has the main source folders", async () => {
  expect(
    await tableOf({
      "src/db/README.md": "# db\n\nKeeps the orders safe. And more.\n",
      "src/db/a.ts": "export function save() {}",
      "src/db/b.ts": "",
      "src/web/a.ts": 'import { save } from "../db/a";\nsave();',
      "src/web/b.ts": "",
    }),
  ).toEqual(["db/ | src/db/ | - | - | Keeps the orders safe", "web/ | src/web/ | - | db/"]);
});

test("a secret in a package's description is reported, and redacted on request", async () => {
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  const workspace = folder({ ...MONOREPO, ...npmPackage("tiny", 0, { description: `Use ${token}` }) });
  const reply = await packOf(workspace, { maxTokens: 2000, secrets: "redact" });
  expect(JSON.stringify(reply)).not.toContain(token.slice(0, 12));
  expect(reply.metadata.secrets).toMatchObject([{ path: "packages/tiny/package.json", line: 1 }]);
});

test("a broken manifest is a warning", async () => {
  const { metadata } = await packOf(folder({ ...MONOREPO, "packages/tiny/Cargo.toml": "[package" }), {
    maxTokens: 2000,
  });
  expect(metadata.warnings).toContainEqual(expect.stringContaining("packages/tiny/Cargo.toml:1"));
});
