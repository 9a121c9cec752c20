import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REFERENCE_PATH, referencePage } from "../../scripts/reference/page.js";
import { packageFile } from "../../src/core/package-files.js";

const read = (path: string) => readFileSync(packageFile(path), "utf8");

test("the reference is up to date", () => {
  expect(read(REFERENCE_PATH), "Run `npm run docs`.").toBe(referencePage());
});

test("every flag, setting and request field has a description", () => {
  // An MCP tool's schema costs an agent tokens, so a field whose name says enough has none.
  const page = referencePage().replace(/^## MCP tools.*?(?=^## )/ms, "");
  expect(page.match(/^\|.*\| +(Required\.|Values:.*|\.)? *\|$/gm)).toBeNull();
});

test("the reference lists every variable of ours that the source names", () => {
  const names = readdirSync(packageFile("src"), { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => read(`src/${path}`).match(/\bREPOBRIEF_[A-Z_]*[A-Z]\b/g) ?? []);
  expect(names.length).toBeGreaterThan(10);
  const page = referencePage();
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
