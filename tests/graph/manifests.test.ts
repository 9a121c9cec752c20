import { expect, test } from "vitest";
import { folder, newService } from "../support/workspace.js";
import { importing, link } from "./helpers.js";

const SOURCES = {
  "a.ts": importing("~/b", "shop"),
  "src/b.ts": "",
  "a.go": 'package a\nimport "other"\n',
  "my lib/b.go": "package lib\n",
  "main.rs": "use shop::b;\n",
  "src/root.rs": "pub fn b() {}\n",
};
const MANIFESTS = {
  "tsconfig.json": '{\n// Ours.\n"compilerOptions": { "paths": { "~/*": ["src/*"] } }\n}\n',
  "package.json": '{\n"name": "shop", "main": "src/b.ts"\n}\n',
  "go.mod": 'module (\n\tshop\n)\nreplace "other" => ".\\my lib"\n',
  "Cargo.toml": "[package]\nname = 'shop'\n[lib]\npath = 'src\\root.rs'\n",
};

test("manifests are read however they were saved", async () => {
  const saved = {
    "tsconfig.json": (text) => text.replaceAll("\n", "\r"),
    "package.json": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "go.mod": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
    "Cargo.toml": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le").swap16(),
  };
  const manifests = Object.entries(MANIFESTS).map(([path, text]) => [path, saved[path](text)]);
  const { root } = folder({ ...SOURCES, ...Object.fromEntries(manifests) });
  expect((await newService().index(root)).imports).toEqual({ resolved: 4, unresolved: 0 });
});

test("an empty manifest is no mistake", async () => {
  const empty = Object.keys(MANIFESTS).map((path) => [path, ""]);
  expect((await link({ ...SOURCES, ...Object.fromEntries(empty) })).warnings).toEqual([]);
});

test.each([
  ["tsconfig.json", '{\n"a": 1\n"b": 2 }', "3 cannot be read in full (comma expected)"],
  ["package.json", "[]", "1 cannot be read in full (not an object)"],
  ["go.mod", "// Ours.\nmodul shop\n", "2 cannot be read in full (no module is named)"],
  ["Cargo.toml", "[package]\nname = shop\n", "2 cannot be read in full (invalid value)"],
])("a broken %s is named with its line and the cause", async (path, text, message) => {
  const { warnings } = await link({ ...SOURCES, [path]: text });
  expect(warnings).toEqual([`${path}:${message}, so some imports may be unresolved.`]);
});
