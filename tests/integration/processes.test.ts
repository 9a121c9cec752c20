import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { PARSED_LANGUAGES } from "../../src/outline/languages.js";
import { parseXml } from "../support/parsers.js";
import { folder, functions, tempFolder } from "../support/workspace.js";

const MAIN = packageFile("dist/cli/main.js");
const LIBRARY = JSON.stringify(pathToFileURL(packageFile("dist/index.js")).href);
const at = (home) => ({ env: { ...process.env, REPOBRIEF_HOME: home }, maxBuffer: 1e8 });
const node = (home, ...args) => promisify(execFile)(process.execPath, args, at(home));
const manyFiles = () =>
  folder(
    Object.fromEntries(
      Array.from({ length: 300 }, (_, index) => [`f${index}.ts`, functions(`step${index}x`, 10)]),
    ),
  );

test("it packs its own source for a task", async () => {
  const { stdout } = await node(
    tempFolder(),
    MAIN,
    "pack",
    "-C",
    packageFile("src"),
    "-t",
    "diff two Merkle trees",
    "-b",
    "4k",
  );
  const files = parseXml(stdout).filter(({ name }) => name === "file");
  expect(files.find(({ attributes }) => attributes.path === "workspace/merkle.ts")?.text).toContain(
    "export function diffTrees",
  );
});

test("with both streams in one pipe, the summary follows the whole result", async () => {
  // The pipe fills while its reader waits, so most of the result is still queued when the summary is written.
  const line = '"$0" "$1" pack -C "$2" -b none 2>&1 | (dd bs=1 count=1 2>/dev/null; sleep 0.3; cat)';
  const args = ["-c", line, process.execPath, MAIN, manyFiles().root];
  const { stdout } = await promisify(execFile)("sh", args, at(tempFolder()));
  expect(stdout.length).toBeGreaterThan(200_000);
  expect(stdout.slice(-200)).toMatch(/<\/context>\nPacked .*\n$/);
});

test("a closed pipe ends quietly", async () => {
  const child = spawn(
    process.execPath,
    [MAIN, "pack", "-q", "-C", manyFiles().root, "-b", "none"],
    at(tempFolder()),
  );
  let stderr = "";
  child.stderr.on("data", (data) => (stderr += data));
  child.stdout.once("data", () => child.stdout.destroy());
  const [code] = await once(child, "close");
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
});

test("the library prints nothing, and lets the process end without close", async () => {
  const script = `
    import { ContextService } from ${LIBRARY};
    const { metadata } = await new ContextService({ roots: [process.argv[1]] }).generateContext(process.argv[1], { task: "step1x1" });
    process.stdout.write(String(metadata.fileCount > 0));`;
  expect(await node(tempFolder(), "--input-type=module", "-e", script, manyFiles().root)).toEqual({
    stdout: "true",
    stderr: "",
  });
});

test("the layer check refuses an import in the wrong direction", async () => {
  const { root } = folder({
    "core/a.ts": 'import "../cli/b.js";',
    "rank/b.ts": 'import { readFileSync } from "node:fs";',
  });
  const check = node(tempFolder(), "--import", "tsx", packageFile("scripts/check-layers.ts"), root);
  await expect(check).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/lies below it.*bypasses the Corpus/s),
  });
});

test("the layer check refuses a circle of imports, even of types, and allows a diamond", async () => {
  const check = (files) =>
    node(tempFolder(), "--import", "tsx", packageFile("scripts/check-layers.ts"), folder(files).root);
  const diamond = {
    "core/a.ts": 'import { b } from "./b.js";\nexport * from "./c.js";',
    "core/b.ts": 'import { d } from "./d.js";',
    "core/c.ts": 'import { d } from "./d.js";',
    "core/d.ts": "",
  };
  expect(await check(diamond)).toEqual({ stdout: "", stderr: "" });
  await expect(check({ ...diamond, "core/d.ts": 'import type { A } from "./a.js";' })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("core/a.ts -> core/b.ts -> core/d.ts -> core/a.ts"),
  });
});

test("the built command maps a definition in every parsed language", async () => {
  const sources = {
    "a.astro": "---\nfunction probe() {}\n---\n",
    "a.c": "int probe(void) { return 1; }",
    "a.cpp": "template <class T> T probe() { return {}; }",
    "a.cs": "class probe {}",
    "a.dart": "void probe() {}",
    "a.ex": "defmodule A do\n  def probe, do: 1\nend",
    "a.gd": "func probe():\n\tpass\n",
    "a.go": "package a\nfunc probe() {}",
    "a.graphql": "type probe { id: ID }",
    "a.groovy": "def probe() {}",
    "a.hs": "probe = 1",
    "a.ipynb": JSON.stringify({
      cells: [{ cell_type: "code", source: ["def probe(): pass"] }],
      metadata: {},
    }),
    "a.java": "class probe {}",
    "a.jl": "probe() = 1",
    "a.js": "function probe() {}",
    "a.kt": "fun probe() {}",
    "a.lua": "function probe() end",
    "a.m": "#import <a.h>\n@interface probe\n@end",
    "a.md": "# probe",
    "a.ml": "let probe = 1",
    "a.php": "<?php function probe() {}",
    "a.pl": "sub probe {}",
    "a.prisma": "model probe {\n  id Int @id\n}",
    "a.proto": "message probe {}",
    "a.ps1": "function probe {}",
    "a.py": "def probe(): pass",
    "a.r": "probe <- function() 1",
    "a.razor": "@code {\n  void probe() {}\n}",
    "a.rb": "def probe; end",
    "a.rs": "fn probe() {}",
    "a.rst": "probe\n=====\n",
    "a.scala": "def probe() = 1",
    "a.sh": "probe() { :; }",
    "a.sol": "contract probe {}",
    "a.sql": "CREATE TABLE probe (id int);",
    "a.svelte": "<script>function probe() {}</script>",
    "a.swift": "func probe() {}",
    "a.tf": 'variable "probe" {}',
    "a.ts": "function probe(): void {}",
    "a.tsx": "const probe = () => <p />;",
    "a.vue": "<script>function probe() {}</script>",
    "a.zig": "fn probe() void {}",
  };
  const { stdout } = await node(tempFolder(), MAIN, "map", "--json", "-C", folder(sources).root);
  const { byFile, partial, languages } = JSON.parse(stdout);
  expect(Object.keys(byFile).filter((path) => byFile[path].some(({ name }) => name === "probe"))).toEqual(
    Object.keys(sources),
  );
  const templates = ["erb", "gotemplate", "handlebars", "html", "jinja", "twig"];
  expect([...Object.keys(languages), ...templates].sort()).toEqual(PARSED_LANGUAGES);
  expect(partial).toEqual([]);
});
