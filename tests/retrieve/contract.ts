import { expect, test } from "vitest";
import { folder, functions, repository, stubs } from "../support/workspace.js";

const pathsOf = ({ results }) => [...new Set(results.map(({ path }) => path))];
const signalOf = ({ results }, path, name) =>
  results.find((each) => each.path === path)?.signals.find((each) => each.name === name);

const SHOP = {
  "src/reviews.ts":
    'import { save } from "./db";\nexport class ReviewService {\n  add() {\n    save();\n  }\n}\n',
  "src/db.ts": "export function save() {}\n",
  "src/index.ts": 'export { ReviewService as Ratings } from "./reviews";\n',
  "src/page.ts": `import { Ratings } from "./index";\n${functions("pad", 8)}export function show() {\n  return new Ratings();\n}\n`,
  "src/notes.ts":
    "// What calls ReviewService? ReviewService is called by nothing here.\nexport const note = 1;\n",
};

export const code = (value) => `export const value = ${value};\n`;

export function storied() {
  return repository()
    .commit({ "a.ts": code(1), "b.ts": code(2), "c.ts": code(3), "invoice.ts": code(4) })
    .commit({ "a.ts": code(5) }, "Stop the flicker of the sidebar")
    .commit({ "b.ts": code(6), "invoice.ts": code(7) }, "Round up", "--author", "Night Build <b@example.com>")
    .commit({ "b.ts": code(8), "invoice.ts": code(9) }, "Round down");
}

const MODIFIED = {
  "src/cart.ts": 'import { tax } from "../lib/tax";\nexport const cart = tax; // total\n',
  "src/line.ts": "// total\n",
  "lib/tax.ts": "export const tax = 1; // total\n",
  "tests/cart.test.ts": "// total\n",
  "docs/cart.md": "total\n",
};

/** What the retrievers find in any index. `search` takes a workspace, a query, a request and one of `newService`'s. */
export function retrieverContract({ search, newService }) {
  test("what calls a symbol is answered from edges, through a rename", async () => {
    const found = await search(folder(SHOP), "what calls ReviewService");
    expect(found.results[0]).toMatchObject({
      path: "src/page.ts",
      content: expect.stringContaining("new Ratings"),
    });
    expect(
      pathsOf(await search(folder(SHOP), "what calls ReviewService", { retrievers: ["keyword"] })),
    ).not.toContain("src/page.ts");
  });

  test.each(["what does ReviewService call", "what does reviews.ts import"])("%s is too", async (query) => {
    expect(pathsOf(await search(folder(SHOP), query, { retrievers: ["graph"] }))[0]).toBe("src/db.ts");
  });

  test("a quoted string is matched word for word", async () => {
    const workspace = folder({
      "a.ts": 'fail("user is not found");\n',
      "user-not-found.ts": "export function userNotFound() { /* user found, user not found */ }\n",
      "c.ts": "let x = a <=> b;\n",
    });
    expect(pathsOf(await search(workspace, '"user is not found"'))[0]).toBe("a.ts");
    expect(pathsOf(await search(workspace, '"<=>"'))).toEqual(["c.ts"]);
  });

  test("a stack trace leads to the failing function, and not to another project's file", async () => {
    const workspace = folder({
      "shop/pay.py": `${"def other():\n    return 'a line of some length to fill the chunk'\n\n".repeat(20)}def charge():\n    pass\n`,
      "shop/api.py": "def post():\n    pass\n",
      "shop/base.py": "def run():\n    pass\n",
    });
    const trace = [
      ["flask/base", "go"],
      ["shop/api", "post"],
      ["shop/pay", "charge"],
    ]
      .map(([path, name]) => `  File "/site-packages/${path}.py", line 1, in ${name}`)
      .join("\n");
    const found = await search(workspace, `It crashes\nTraceback (most recent call last):\n${trace}`);
    expect(found.results[0]).toMatchObject({
      path: "shop/pay.py",
      symbols: expect.arrayContaining(["charge"]),
    });
    expect(signalOf(found, "shop/pay.py", "trace-depth").measure).toBe(1);
    expect(signalOf(found, "shop/api.py", "trace-depth").measure).toBe(0.5);
    expect(signalOf(found, "shop/base.py", "in-trace")).toBeUndefined();
  });

  test("the local retriever gives the cursor's chunk, and what is not committed", async () => {
    const repo = repository().commit({ "a.ts": functions("step", 30), ...stubs("b.ts", "c.ts") });
    repo.write({ "b.ts": "export const b = 2;\n" });
    const found = await search(repo, "zebra", { retrievers: ["local"], openFiles: ["a.ts:150"] });
    expect(pathsOf(found).sort()).toEqual(["a.ts", "b.ts"]);
    const { startLine, endLine } = found.results.find(({ path }) => path === "a.ts");
    expect(startLine <= 150 && 150 <= endLine).toBe(true);
    expect(pathsOf(await search(repo, "zebra"))).toEqual([]);
    expect(pathsOf(await search(repo, "review my changes"))[0]).toBe("b.ts");
  });

  test("a commit's message finds its files, under the names they have now, as soon as it is made", async () => {
    const [repo, service] = [storied(), newService()];
    const ask = (query, request = {}) => search(repo, query, request, service);
    expect(await ask("sidebar flickers")).toMatchObject({
      results: [{ path: "a.ts" }],
      commits: [{ subject: "Stop the flicker of the sidebar", author: "test", paths: ["a.ts"] }],
    });
    repo.git("mv", "a.ts", "z.ts");
    repo.commit().commit({ "c.ts": code(10) }, "Tame the giraffe");
    expect(pathsOf(await ask("sidebar flickers"))).toEqual(["z.ts"]);
    expect(pathsOf(await ask("giraffe"))).toEqual(["c.ts"]);
    expect((await ask("giraffe", { ref: "HEAD~1" })).commits).toEqual([]);
  });

  test("what changes with the best file is found, and so is an author's work", async () => {
    expect(pathsOf(await search(storied(), "invoice"))).toEqual(["invoice.ts", "b.ts"]);
    const found = await search(storied(), "what did Night Build change");
    expect(found.commits.map(({ subject }) => subject)).toEqual(["Round up"]);
    expect(pathsOf(found).slice(0, 2).sort()).toEqual(["b.ts", "invoice.ts"]);
  });

  test.each([
    ["recent", "src/line.ts", "recent", 1.2],
    ["sameFolder", "src/line.ts", "target-folder", 1.15],
    ["imported", "lib/tax.ts", "target-import", 1.25],
    ["test", "tests/cart.test.ts", "target-test", 1.3],
    ["docs", "docs/cart.md", "target-doc", 1.2],
  ])("the modifier %s multiplies the odds, and can be set", async (setting, path, signal, factor) => {
    const repo = repository().commit(stubs("a.txt")).commit(MODIFIED);
    const valueNow = async () =>
      signalOf(await search(repo, "total", { openFiles: ["src/cart.ts"] }), path, signal).value;
    expect(await valueNow()).toBeCloseTo(Math.log(factor), 10);
    repo.write({ ".ai/context.yaml": `ranking:\n  modifiers:\n    ${setting}: 100\n` });
    expect(await valueNow()).toBeCloseTo(Math.log(2), 10);
  });

  test("a score is the sum of measures times weights, and a weight can be set", async () => {
    const workspace = folder({ ...SHOP, ".ai/context.yaml": "ranking:\n  weights:\n    density: [7, 0]\n" });
    const found = await search(workspace, "save reviews");
    expect(signalOf(found, "src/db.ts", "density").weight).toBe(7);
    for (const { score, signals } of found.results)
      expect(signals.reduce((total, { measure, weight }) => total + measure * weight, 0)).toBeCloseTo(
        score,
        10,
      );
  });

  test("a question for the graph gets only its answers, or a warning", async () => {
    expect(pathsOf(await search(folder(SHOP), "what calls save"))).toEqual(["src/reviews.ts"]);
    expect((await search(folder(SHOP), "what calls saveAll")).warnings).toEqual([
      expect.stringContaining("nothing that uses saveAll"),
    ]);
  });

  test.each([
    ['"save the reviews"', {}, "No file holds"],
    ["my changes to reviews", {}, "no uncommitted change"],
    ["save", { openFiles: ["src/db.ts:99"] }, "has no line 99"],
  ])("%s says what it could not go by", async (query, request, warning) => {
    expect((await search(repository().commit(SHOP), query, request)).warnings).toEqual([
      expect.stringContaining(warning),
    ]);
  });

  test.each([
    ["docs on versions", "docs/releases.md"],
    ["bump the node version", ".github/workflows/tests.yaml"],
    ["where is the version parsed", "src/version.ts"],
  ])("%s finds %s first", async (query, path) => {
    const workspace = folder({
      "src/version.ts": "export function parseVersion(version) {\n  if (version) return version;\n}\n",
      "docs/releases.md": "# Versions\n\nEach version is tagged.\n",
      ".github/workflows/tests.yaml": "node-version: 20\n",
    });
    expect(pathsOf(await search(workspace, query))[0]).toBe(path);
  });

  test("a commit's hash finds its files", async () => {
    const repo = storied();
    expect(pathsOf(await search(repo, repo.git("rev-parse", "--short", "HEAD~2").trim()))[0]).toBe("a.ts");
  });
}
