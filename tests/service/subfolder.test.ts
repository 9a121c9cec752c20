import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { runCli } from "../../src/cli/program.js";
import { streams } from "../cli/helpers.js";
import { functions, newService, pathsIn, repository } from "../support/workspace.js";

// No text here has the word "packages", so an answer that has it gives a path from the root.
const FILES = {
  "README.md": "# Shop\n\nThe whole shop.\n",
  "packages/app/README.md": "# App\n\nThe checkout of the shop.\n",
  "packages/app/package.json": '{ "name": "app", "scripts": { "test": "vitest run" } }\n',
  "packages/app/src/index.ts":
    'import { chargeCard } from "../../lib/src/index.js";\n\nexport function checkout(total: number) {\n  return chargeCard(total);\n}\n',
  "packages/app/src/format.ts": "export function formatPrice(cents: number) {\n  return cents / 100;\n}\n",
  "packages/app/src/index.test.ts":
    'import { checkout } from "./index.js";\n\ntest("pays", () => checkout(1));\n',
  "packages/lib/package.json": '{ "name": "lib", "scripts": { "test": "vitest run" } }\n',
  "packages/lib/src/index.ts": "export function chargeCard(total: number) {\n  return total;\n}\n",
  "packages/lib/src/index.test.ts":
    'import { chargeCard } from "./index.js";\n\ntest("charges", () => chargeCard(1));\n',
  "packages/lib/src/format.ts": "export function formatPrice(cents: number) {\n  return cents / 100 ;\n}\n",
  "packages/lib/logo.png": Buffer.from([1, 0, 0]),
};
const APP = ["README.md", "package.json", "src/format.ts", "src/index.test.ts", "src/index.ts"];

function shop(folder = "packages/app") {
  const repo = repository().commit(FILES);
  const earlier = process.cwd();
  process.chdir(repo.at(folder));
  onTestFinished(() => process.chdir(earlier));
  return repo;
}

async function run(args: string[], input = "") {
  const io = streams({ input });
  return { code: await runCli(args, io), ...io.written };
}

const json = async (...args: string[]) => JSON.parse((await run([...args, "--json"])).stdout);
const packed = async (...args: string[]) =>
  (await json("pack", ...args)).selectedFiles.map(({ path }) => path).sort();

test("every printed path starts at the current folder, in text and in JSON", async () => {
  const repo = shop();
  const edited = "export function chargeCard(total: number, fee = 0) {\n  return total + fee;\n}\n";
  repo.write({ "packages/lib/src/index.ts": edited });
  const lib = "../lib/src/index.ts";
  const lines = [
    ["pack", "--task", "add a fee when a card is charged", "--explain"],
    ["pack", "--task", "add a fee to chargeCard", "--phase", "tasks", "-f", "markdown"],
    ["pack", "--task", "change checkout", "--phase", "design", "-f", "plain"],
    ["pack", "--task", "how does checkout reach chargeCard"],
    ["pack", "chargeCard", "../lib", "--map", "*.md", "--explain"],
    ["search", "charge a card", "--phase", "tasks"],
    ["grep", "chargeCard", ".."],
    ["map", ".."],
    ["refs", "chargeCard"],
    ["show", "checkout", "formatPrice"],
    ["trace", "checkout", "chargeCard", "--source"],
    ["trace", "src/index.ts#checkout"],
    ["changes", "HEAD"],
    ["review"],
    ["implement", "--task", `Add a fee in ${lib}`],
    ["fix"],
    ["tree", "--why", lib],
    ["show", "../lib/src/index.ts#chargeCart"],
    ["pack", "../lib/src/indx.ts"],
  ];
  for (const args of lines.flatMap((each) => [each, [...each, "--json"]])) {
    const { stdout, stderr } = await run(args, `${lib}(2,3): error TS2304: Cannot find name 'fee'.\n`);
    const [said, line] = [stdout + stderr, args.join(" ")];
    expect(said, line).toContain(lib);
    expect(said.match(/.*packages\/.*/)?.[0], line).toBeUndefined();
    for (const [path] of said.matchAll(/(?<![\w/.])(\.\.\/[./]*\w+\/)?src\/(index|format)[\w.]*\.ts/g))
      expect(existsSync(path), `${line}: ${path}`).toBe(true);
  }
});

test("with no task or path, pack, tree, map and grep keep to the folder", async () => {
  shop();
  expect(await packed()).toEqual(APP);
  expect(await packed("--include", "*.md")).toEqual(["README.md"]);
  expect(await packed("--include", "../lib/*.json")).toEqual(["../lib/package.json"]);
  for (const args of [["tree"], ["tree", "--depth", "1"], ["grep", "export"], ["map"]])
    expect(await run(args), args.join(" ")).toEqual(await run(["-C", ".", ...args]));
  expect(await json("index")).toMatchObject({ files: 10 });
});

test("a folder that does not fit gets its own overview", async () => {
  shop().write({ "packages/app/src/many.ts": functions("step", 120) });
  const { text } = await json("pack", "--budget", "2000");
  expect(text).toContain("The checkout of the shop.");
  expect(text).toMatch(/^npm run test/m);
  expect(text).not.toMatch(/The whole shop|packages\/|chargeCard\(total: /);
});

test("in an example or a vendored folder, its files count as any project's", async () => {
  const price = FILES["packages/app/src/format.ts"];
  const repo = repository().commit({
    "src/format.ts": price,
    "vendor/x/format.ts": `${price}// Theirs.\n`,
    "examples/blog/format.ts": `${price}// Shown.\n`,
    "examples/blog/schema.prisma": "model Post {\n  title String\n}\n",
    "examples/blog/many.ts": functions("step", 120),
  });
  const service = newService();
  const packIn = (path, request) => service.generateContext(repo.root, request, { cwd: repo.at(path) });
  expect((await packIn("vendor/x", {})).selectedFiles).toMatchObject([{ path: "format.ts" }]);
  expect((await packIn("examples/blog", { maxTokens: 1500 })).text).toContain("Post: title");
  for (const path of ["vendor/x", "examples/blog"]) {
    const { results } = await service.search(repo.root, { query: "format a price" }, { cwd: repo.at(path) });
    expect(results[0].path).toBe("format.ts");
  }
});

test("--why names the rule's file from the folder", async () => {
  shop().write({ "packages/.gitignore": "dist/\n", "packages/app/dist/a.js": "" });
  expect(await json("tree", "--why", "dist/a.js")).toMatchObject({
    path: "dist/a.js",
    reason: "ignored by ../.gitignore:1 (dist/)",
    rule: { source: "../.gitignore" },
  });
});

test("a file map starts at the folder and works outwards", async () => {
  shop();
  expect((await run(["tree", "../..", "--exclude", "*.ts"])).stdout).toBe(
    "README.md\npackage.json\n../\n  lib/\n    package.json\n../../\n  README.md\n",
  );
  expect(pathsIn((await json("tree", "../..", "--include", "*.md")).structure)).toEqual([
    "../../README.md",
    "README.md",
  ]);
});

test("typed paths and patterns start at the folder", async () => {
  const repo = shop();
  expect(await packed("README.md")).toEqual(["README.md"]);
  expect(await packed("../../README.md", repo.at("packages/lib/package.json"))).toEqual([
    "../../README.md",
    "../lib/package.json",
  ]);
  expect(await packed("*.test.ts")).toEqual(["src/index.test.ts"]);
  expect(await packed("./*.ts", "../../*.md")).toEqual(["../../README.md"]);
  expect(await packed("src", "../lib/src", "--exclude", "src/index*", "--exclude", "*.test.ts")).toEqual([
    "../lib/src/format.ts",
    "../lib/src/index.ts",
    "src/format.ts",
  ]);
  expect((await json("tree", "--exclude", "src/gone")).warnings).toEqual([
    'The exclude pattern "src/gone" matches no file.',
  ]);
  // As git prints it.
  repo.write({ Makefile: "all:\n", "checkout/notes.md": "# Notes\n" });
  expect(await packed("packages/lib/src/index.ts", "Makefile")).toEqual([
    "../../Makefile",
    "../lib/src/index.ts",
  ]);
  // A bare word is a symbol before it is a folder at the root.
  expect(await packed("checkout")).toEqual(["src/index.ts"]);
  const shown = await json("show", "chargeCard ../lib/src/index.ts:1-3");
  expect(shown.targets).toMatchObject([{ path: "../lib/src/index.ts" }]);
  repo.remove("packages/app/README.md");
  expect(await packed("README.md", "--ref", "HEAD")).toEqual(["README.md"]);
  expect(await json("pack", "../../..")).toMatchObject({ error: { code: "path_outside_workspace" } });
});

test("a folder whose name looks like a pattern is still that folder", async () => {
  const repo = repository().commit({ "app/[id]/a.ts": "1\n", "app/[id]/b.md": "2\n", "app/i/a.ts": "3\n" });
  const [service, options] = [newService(), { cwd: repo.at("app/[id]") }];
  for (const request of [{ files: ["*.ts"] }, { patterns: ["*.ts"] }, { excludePatterns: ["/b.md"] }])
    expect(pathsIn((await service.getFileMap(repo.root, request, options)).structure)).toEqual(["a.ts"]);
});

test("the folder wins a tie, and loses to a better match", async () => {
  const [repo, service] = [repository().commit(FILES), newService()];
  const best = async (query, folder) =>
    (await service.search(repo.root, { query }, { cwd: repo.at(folder) })).results[0].path;
  expect(await best("format a price", "packages/app")).toBe("src/format.ts");
  expect(await best("format a price", "packages/lib")).toBe("src/format.ts");
  expect(await best("chargeCard", "packages/app")).toBe("../lib/src/index.ts");
  await expect(service.getStatus(repo.at("packages/app"), { cwd: repo.root })).rejects.toMatchObject({
    code: "path_outside_workspace",
  });
});

test("fix runs its command in the folder, and reads its paths from there", async () => {
  shop("packages/lib");
  const script =
    "console.log('src/index.ts(2,3): error TS2304: In ' + require('path').basename(process.cwd())); process.exit(1)";
  const reply = JSON.parse((await run(["fix", "--json", "--", process.execPath, "-e", script])).stdout);
  expect(reply.details.errors).toMatchObject([{ file: "src/index.ts", message: "In lib" }]);
  expect(reply.selectedFiles[0].content).toContain("function chargeCard");
});

test("a file of issues to import starts at the folder", async () => {
  shop().write({ "packages/app/issues.json": '[{"number":1,"title":"Totals are off"}]' });
  expect(await json("issues", "import", "issues.json")).toMatchObject({ received: 1 });
});

test("a task's file, and the paths in it, start at the folder", async () => {
  shop().write({ "packages/app/task.md": "Round in src/format.ts\n" });
  expect((await json("implement", "task.md")).details.mentioned).toEqual(["src/format.ts"]);
});

test("init writes at the root, and a push has to say what it means", async () => {
  shop();
  expect((await json("init")).created).toEqual(["../../.ai/context.yaml", "../../.aiignore"]);
  expect((await json("team", "push")).error.hint).toContain("-C ../.. to push the repository");
});

describe("what was stored with the folder as the workspace", () => {
  test("selections are listed, used, replaced and deleted, before the repository's of that name", async () => {
    shop();
    await run(["-C", ".", "selections", "save", "mine", "--set", "src/format.ts=full"]);
    await run(["-C", "../..", "selections", "save", "mine", "--set", "README.md=full"]);
    await run(["selections", "save", "both", "--set", "../lib/package.json=full"]);
    expect((await run(["selections"])).stdout).toBe(
      "both\n  ../lib/package.json=full\nmine\n  src/format.ts=full\n",
    );
    expect(await packed("--selection", "mine")).toEqual(["src/format.ts"]);
    expect(await packed("--selection", "both", "-C", "../..")).toEqual(["packages/lib/package.json"]);
    expect((await run(["selections", "save", "mine", "--set", "../lib=full"])).code).toBe(1);
    await run(["selections", "save", "mine", "--set", "package.json=full"]);
    expect(await packed("--selection", "mine", "-C", ".")).toEqual(["package.json"]);
    await run(["selections", "delete", "mine"]);
    expect(await packed("--selection", "mine")).toEqual(["../../README.md"]);
  });

  test("issues are still found, and the query log is erased with the repository's", async () => {
    const [repo, service] = [repository().commit(FILES), newService()];
    const cwd = repo.at("packages/app");
    const issues = [{ number: 7, title: "The checkout charges twice", body: "" }];
    await service.manageIssues(cwd, { action: "import", issues });
    await service.search(cwd, { query: "checkout" });
    const found = await service.search(repo.root, { query: "checkout charges twice" }, { cwd });
    expect(found.issues).toMatchObject([{ number: 7 }]);
    expect((await service.getQueries(cwd)).total).toBe(1);
    await service.clear(repo.root, { queries: true }, { cwd });
    expect((await service.getQueries(cwd)).total).toBe(0);
  });
});

test("a folder with settings is a workspace of its own, and says so", async () => {
  const repo = shop("packages/app/src");
  repo.write({ "packages/app/.ai/context.yaml": "selection:\n  exclude: [src/format.ts]\n" });
  const { stdout, stderr } = await run(["search", "format a price"]);
  expect(stdout).not.toContain("formatPrice");
  expect(stderr).toContain(`not all of ${repo.root}, since it has its own .ai/context.yaml`);
});

test("the repository's settings hold in a folder, but do not empty it", async () => {
  shop().write({ ".ai/context.yaml": "selection:\n  patterns: [/README.md]\n  exclude: ['*.ts']\n" });
  expect(await packed()).toEqual(["README.md", "package.json"]);
});
