import { expect, test } from "vitest";
import { folder, listed, newService, packOf, repository, stubs } from "../support/workspace.js";

const cart = (total, extra) =>
  `export class Cart {\n  total() { return ${total}; }\n\n  size() { return 0; }\n}\n${extra}\n`;

test("a ref is read from git's objects, whatever the working tree has", async () => {
  const repo = repository().commit({
    "lib/a.ts": "export const oldName = 1;\n",
    "big.txt": "x".repeat(300_000),
  });
  const first = repo.git("rev-parse", "HEAD").trim();
  repo.commit({ "lib/a.ts": "export const newName = 2;\n", ...stubs("lib/b.ts") }).remove("lib/a.ts");
  const { selectedFiles, metadata } = await packOf(repo, { ref: "HEAD~1", task: "oldName" });
  expect(selectedFiles).toMatchObject([{ path: "lib/a.ts", content: "export const oldName = 1;\n" }]);
  expect(metadata.commitSha).toBe(first);
  expect(await listed(repo.at("lib"), { ref: "HEAD" })).toEqual(["a.ts", "b.ts"]);
  await expect(packOf(repo, { ref: first, files: ["lib/b.ts"] })).rejects.toThrow("does not exist in commit");
});

test.each(["nope", "--output=x", "HEAD:a.ts", "HEAD..HEAD", "HEAD~9", "^HEAD"])(
  "%s is no revision",
  async (ref) => {
    await expect(packOf(repository().commit(stubs("a.ts")), { ref })).rejects.toMatchObject({
      code: "unknown_revision",
    });
  },
);

test("a folder without git has no revisions", async () => {
  await expect(packOf(folder(), { ref: "HEAD" })).rejects.toThrow("not in a git working tree");
});

test("changes lists files and symbols, against a commit or the working tree", async () => {
  const service = newService();
  const repo = repository().commit({
    "cart.ts": cart(1, "function gone() {}"),
    ...stubs("same.ts", "old.ts"),
  });
  repo
    .write({ "cart.ts": `\n${cart(2, "function fresh() {}")}`, "logo.bin": Buffer.from([0, 0, 1]) })
    .remove("old.ts");
  const expected = {
    added: ["logo.bin"],
    modified: ["cart.ts"],
    deleted: ["old.ts"],
    unchanged: 1,
    symbols: [
      { change: "modified", name: "total", parent: "Cart", line: 3 },
      { change: "deleted", name: "gone" },
      { change: "added", name: "fresh", signature: "function fresh()" },
    ],
  };
  expect(await service.getChanges(repo.root, { from: "HEAD" })).toMatchObject(expected);
  repo.commit().write({ "cart.ts": "uncommitted" });
  expect(await service.getChanges(repo.root, { from: "HEAD~1", to: "HEAD" })).toMatchObject(expected);
});

test("a new overload is an addition, and leaves its siblings unchanged", async () => {
  const java = (...types) =>
    `class Store {\n${types.map((type) => `  void put(${type} key) {}\n`).join("")}}\n`;
  const repo = repository()
    .commit({ "Store.java": java("int", "long") })
    .write({ "Store.java": java("String", "int", "long") });
  expect((await newService().getChanges(repo.root, { from: "HEAD" })).symbols).toMatchObject([
    { change: "added", signature: "void put(String key)" },
  ]);
});

test("line ends that git converts are no change", async () => {
  const repo = repository().commit({ ".gitattributes": "*.ts text eol=crlf", "a.ts": "one\r\ntwo\r\n" });
  expect(await newService().getChanges(repo.root, { from: "HEAD" })).toMatchObject({
    modified: [],
    unchanged: 2,
  });
});

test("a commit keeps the files that git tracks in spite of its rules, but not those that it has dropped to ignore", async () => {
  const repo = repository().commit(stubs("gone/a.ts", "gone/node_modules/b.js", "gen.ts"));
  repo.git("rm", "-rq", "--cached", "gone");
  repo.commit({ ".gitignore": "gone/\ngen.ts" });
  expect(await listed(repo.root, { ref: "HEAD~1" })).toEqual(["gen.ts"]);
  expect((await newService().getChanges(repo.root, { from: "HEAD~1" })).deleted).toEqual([]);
  expect(await listed(repo.root, { ref: "HEAD~1", useGitignore: false })).toEqual(["gen.ts", "gone/a.ts"]);
});

test("what a sparse checkout leaves out is reported, and is no change", async () => {
  const repo = repository().commit(stubs("kept/a.ts", "left/deep/b.ts"));
  repo.git("sparse-checkout", "set", "kept");
  expect(await newService().getChanges(repo.root, { from: "HEAD" })).toMatchObject({
    deleted: [],
    skipped: [{ path: "left", reason: "outside the sparse checkout" }],
  });
});

test("a partial clone's missing files are not fetched, and the error says what to do", async () => {
  const origin = repository().commit({ "a.ts": "old" }).commit({ "a.ts": "new" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = folder();
  clone.git("clone", "-q", "--filter=blob:none", `file://${origin.root}`, ".");
  expect(await listed(clone.root, { ref: "HEAD" })).toEqual(["a.ts"]);
  await expect(packOf(clone, { ref: "HEAD~1" })).rejects.toMatchObject({
    hint: expect.stringContaining("partial clone"),
  });
});
