import { expect, test } from "vitest";
import { folder, newService, stubs } from "../support/workspace.js";
import { cli, pathsOf, SHOP, searchIn } from "./shop.js";

const PATHS = ["api/pay.ts", "api/pay.d.ts", "api/v2/pay.py", "apiary/pay.tsx", "web/app/pay.ts"];

function searcher(files = stubs(...PATHS), query = "pay") {
  const [workspace, service] = [folder(files), newService()];
  return (filters, request = {}) => searchIn(workspace, query, { filters, ...request }, service);
}

test("a file type is an ending, however it is written, or a language", async () => {
  const search = searcher();
  const found = async (...fileTypes) => pathsOf(await search({ fileTypes })).sort();
  for (const type of ["ts", ".ts", "*.ts", "TS"])
    expect(await found(type)).toEqual(["api/pay.d.ts", "api/pay.ts", "web/app/pay.ts"]);
  expect(await found("d.ts")).toEqual(["api/pay.d.ts"]);
  expect(await found("python", "tsx")).toEqual(["api/v2/pay.py", "apiary/pay.tsx"]);
});

test("a directory holds what is below it, and filters narrow each other", async () => {
  const search = searcher();
  for (const directory of ["api", "./api/"])
    expect(pathsOf(await search({ directories: [directory] })).sort()).toEqual(PATHS.slice(0, 3).sort());
  expect(pathsOf(await search({ directories: ["api"], fileTypes: ["py"] }))).toEqual(["api/v2/pay.py"]);
  expect(pathsOf(await search({ fileTypes: ["ts"] }, { excludePatterns: ["api/"] }))).toEqual([
    "web/app/pay.ts",
  ]);
  expect(pathsOf(await search({}, { include: ["*.py"] }))).toEqual(["api/v2/pay.py"]);
});

test("a filter that matches nothing says what to do", async () => {
  const search = searcher();
  const warnings = async (filters) => (await search(filters)).warnings;
  expect(await warnings({ fileTypes: ["rs"] })).toEqual([
    'No file has the type "rs". The types here are: ts, py, tsx.',
  ]);
  expect(await warnings({ fileTypes: ["pyhton"] })).toEqual([
    expect.stringContaining("Did you mean python?"),
  ]);
  expect(await warnings({ directories: ["app"] })).toEqual([
    expect.stringContaining("Did you mean web/app?"),
  ]);
  expect(await warnings({ directories: ["web"], fileTypes: ["py"] })).toEqual([
    expect.stringContaining("Leave out one"),
  ]);
  expect(await warnings({ chunkTypes: ["route"] })).toEqual([
    expect.stringMatching(/^No chunk of type route/),
  ]);
  await expect(search({ directories: ["../elsewhere"] })).rejects.toMatchObject({
    code: "path_outside_workspace",
  });
  await expect(search({ fileType: ["ts"] })).rejects.toMatchObject({ hint: "Did you mean fileTypes?" });
});

test("schemas, routes, documents, tests and settings are each found by their kind", async () => {
  const search = searcher(SHOP, "review");
  const found = async (type) => pathsOf(await search({ chunkTypes: [type] }));
  expect((await found("schema")).slice(0, 2).sort()).toEqual([
    "db/migrations/001_reviews.sql",
    "prisma/schema.prisma",
  ]);
  expect((await found("route"))[0]).toBe("src/http/reviews.ts");
  expect((await found("doc"))[0]).toBe("docs/moderation.md");
  expect((await found("test"))[0]).toBe("tests/service.test.ts");
  expect(await found("config")).toContain("config/app.yaml");
  const { results } = await search({ chunkTypes: ["schema", "doc"] });
  expect(new Set(results.map(({ chunkType }) => chunkType))).toEqual(new Set(["schema", "doc"]));
});

test("the flags reach the filters", async () => {
  const args = ["search", "review", "--type", "sql,prisma", "--dir", "prisma", "--kind", "schema", "--json"];
  const { stdout } = await cli(folder(SHOP), [...args, "--retrievers", "keyword,graph"]);
  expect(pathsOf(JSON.parse(stdout))).toEqual(["prisma/schema.prisma"]);
});
