import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packageFile } from "../src/core/package-files.js";
import { compileQuery } from "../src/outline/compiled-query.js";
import { isGrammar } from "../src/outline/grammar.js";
import { grammarFile, PLAIN_TEXT, VERSIONS_FILE } from "../src/outline/installed.js";
import { loadParser } from "../src/outline/parser.js";
import { GRAMMARS } from "../src/outline/registry.js";

const PARSERS = "node_modules/@vscode/tree-sitter-wasm";
const RUNTIME = "node_modules/web-tree-sitter/web-tree-sitter.wasm";
/** Code outside `src/outline/` that shapes an outline. */
const SHARED_CODE = [
  "src/core/outline.ts",
  "src/core/naming.ts",
  "src/core/uses.ts",
  "src/core/endpoints.ts",
  "src/core/collections.ts",
  "src/store/packed-outline.ts",
  "src/text/lines.ts",
  "src/text/notebook.ts",
];

/** A change to any of these changes `dist/grammars/`. */
export const GRAMMAR_INPUTS = ["src/outline", ...SHARED_CODE];

const PARSED = GRAMMARS.filter(isGrammar);

/** Fills `dist/grammars/` with each grammar's parser, their versions and their licences. */
export function buildGrammars(): void {
  mkdirSync(grammarFile(""), { recursive: true });
  const code = hashOf(outlineCode().map(read));
  const versions: Record<string, string> = { [PLAIN_TEXT]: code };
  for (const { name, queries, parser } of PARSED) {
    const path = parser ?? `${PARSERS}/wasm/tree-sitter-${name}.wasm`;
    const wasm = read(path);
    // Parse tables shrink to a tenth, and unpacking one takes far less time than compiling it.
    writeFileSync(grammarFile(`${name}.wasm.gz`), path.endsWith(".gz") ? wasm : gzipSync(wasm));
    versions[name] = hashOf([code, name, read(RUNTIME), wasm, sourceOf(queries)]);
  }
  for (const { name, fallback } of PARSED)
    if (fallback) versions[name] = hashOf([name, fallback.grammar].map((each) => versions[each] ?? ""));
  // A language without its own grammar can hand its text to any grammar, so its version covers them all.
  const all = hashOf(Object.values(versions));
  for (const { name } of GRAMMARS) versions[name] ??= hashOf([all, name]);
  writeFileSync(grammarFile(VERSIONS_FILE), `${JSON.stringify(versions, null, 2)}\n`);
  writeFileSync(grammarFile("LICENSE"), licenceNotice());
}

/** Adds each grammar's compiled query. A query with a mistake fails the build. */
export async function buildQueries(): Promise<void> {
  for (const { name, queries } of PARSED) {
    const { runtime, language } = await loadParser(name);
    try {
      writeFileSync(grammarFile(`${name}.query`), compileQuery(runtime, language, sourceOf(queries)));
    } catch (cause) {
      throw new Error(`Could not compile ${queries.join(", ")}.`, { cause });
    }
  }
}

function sourceOf(queries: readonly string[]): string {
  return queries.map((file) => read(`src/outline/languages/${file}`)).join("\n");
}

function outlineCode(): string[] {
  const files = readdirSync(packageFile("src/outline"), { recursive: true, encoding: "utf8" });
  const own = files.filter((file) => file.endsWith(".ts")).map((file) => file.replaceAll("\\", "/"));
  return [...own.sort().map((file) => `src/outline/${file}`), ...SHARED_CODE];
}

function licenceNotice(): string {
  return [
    "The .wasm.gz files in this folder are tree-sitter grammars:",
    "",
    ...PARSED.map(({ name, copyright }) => `    ${name}.wasm: Copyright (c) ${copyright}`),
    "",
    "Most were compiled for @vscode/tree-sitter-wasm, whose MIT licence follows. Its permission notice",
    "and disclaimer are also those of each grammar that has no licence of its own further below.",
    "",
    read(`${PARSERS}/LICENSE`),
    ...PARSED.flatMap(({ name, licence }) =>
      licence ? [`The licence of ${name}.wasm:`, "", read(licence)] : [],
    ),
  ].join("\n");
}

function hashOf(parts: readonly (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part).update("\0");
  return hash.digest("hex").slice(0, 12);
}

function read(path: string): Buffer {
  return readFileSync(packageFile(path));
}
