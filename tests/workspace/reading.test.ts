import { execFileSync } from "node:child_process";
import { chmodSync, statSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { join, sep } from "node:path";
import iconv from "iconv-lite";
import { expect, onTestFinished, test, vi } from "vitest";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { Rules } from "../../src/workspace/ignore/rules.js";
import { withFields } from "../../src/workspace/record-columns.js";
import { scanWorkingTree } from "../../src/workspace/scan.js";
import { canTrustStamp } from "../../src/workspace/stamps.js";
import { folder, listed, newService, packOf, repository, stubs, tempFolder } from "../support/workspace.js";

const isWindows = process.platform === "win32";

function scan(root, known = []) {
  const run = new Run();
  const rules = new Rules(root, { useGitignore: true, useAiIgnore: true, unignore: [], ownPlaces: {} });
  return scanWorkingTree(rules, { known: (path) => known.find((record) => record.path === path) }, run);
}

/** As if the files had been written a minute ago. */
async function scanLater(root, known?) {
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  return scan(root, known).finally(() => now.mockRestore());
}

test("links are followed only to allowed files, in the working tree and in a commit", async () => {
  const repo = repository({ ".aiignore": "hidden.ts", ...stubs("d/a.ts", "hidden.ts") });
  const links = {
    "d/self": ".",
    dangling: "nowhere",
    loop: "loop",
    out: folder(stubs("o.ts")).at("o.ts"),
    peek: "hidden.ts",
    "same.ts": "d/a.ts",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, repo.at(path));
  repo.commit();
  for (const ref of [undefined, "HEAD"]) {
    const { selectedFiles, metadata } = await packOf(repo, { ref });
    expect(selectedFiles.find(({ path }) => path === "same.ts")?.content).toBe("// d/a.ts\n");
    expect(metadata.skipped).toEqual([
      { path: "d/self", reason: "symlink to a folder" },
      { path: "dangling", reason: "broken symlink" },
      { path: "loop", reason: "broken symlink" },
      { path: "out", reason: "symlink that leaves the workspace" },
      { path: "peek", reason: "symlink to an ignored path" },
    ]);
  }
});

test("huge and binary files are skipped with their reasons", async () => {
  const workspace = folder({
    "trace.txt": "",
    "clip.ts": Buffer.from([0x47, 0, 0x11, 0, 0, 0xb0, 0xff]),
    "app.min.js": "x;".repeat(2_500_000),
    ...stubs("a.ts"),
  });
  truncateSync(workspace.at("trace.txt"), 1024 ** 3);
  const { selectedFiles, metadata } = await packOf(workspace);
  expect(selectedFiles.map(({ path }) => path)).toEqual(["a.ts"]);
  expect(metadata.skipped).toEqual([
    { path: "clip.ts", reason: "binary" },
    { path: "trace.txt", reason: "too large (over 10 MB)" },
  ]);
});

test.skipIf(isWindows)("a pipe is skipped, and not waited on", async () => {
  const workspace = folder();
  execFileSync("mkfifo", [workspace.at("pipe")]);
  expect((await scan(workspace.root)).skipped).toEqual([{ path: "pipe", reason: "not a regular file" }]);
});

test("every spelling of a folder has one index", async () => {
  const workspace = folder(stubs("src/a.ts"));
  const link = join(tempFolder(), "link");
  symlinkSync(workspace.root, link, "junction");
  const spellings = [link, workspace.root + sep, `${workspace.root}/src/..`];
  if (isWindows) spellings.push(workspace.root.toLowerCase().replaceAll("\\", "/"));
  const service = newService();
  await service.index(workspace.root);
  for (const root of spellings) {
    expect(await service.getStatus(root)).toMatchObject({ state: "current", files: 1 });
    expect(await listed(root, {}, service)).toEqual(["src/a.ts"]);
  }
});

test.skipIf(isWindows)("unreadable files and folders are reported, and the rest is read", async () => {
  const workspace = folder(stubs("a.ts", "locked.ts", "vault/b.ts"));
  chmodSync(workspace.root, 0o755);
  for (const path of ["locked.ts", "vault"]) chmodSync(workspace.at(path), 0);
  // Root can read anything.
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) process.seteuid?.(65534);
  const tree = await scan(workspace.root).finally(() => isRoot && process.seteuid?.(0));
  chmodSync(workspace.at("vault"), 0o755);
  expect(tree.records.map(({ path }) => path)).toEqual(["a.ts"]);
  expect(tree.skipped).toEqual(
    ["locked.ts", "vault"].map((path) => ({ path, reason: "unreadable (EACCES)" })),
  );
});

test.each(["utf-8", "utf-16le", "utf-16be", "shift_jis"])(
  "%s with CRLF is packed, mapped and found",
  async (encoding) => {
    const text = "// 在庫を数える\nexport function countStock() {}\n";
    const workspace = folder({
      "a.ts": iconv.encode(text.replaceAll("\n", "\r\n"), encoding, { addBOM: true }),
      ...stubs("b.ts"),
    });
    const { selectedFiles, codeMap, metadata } = await packOf(workspace, { task: "在庫" });
    expect(selectedFiles).toMatchObject([{ path: "a.ts", content: text }]);
    expect(codeMap.functions).toMatchObject([{ name: "countStock", line: 2 }]);
    expect(metadata.warnings.join()).toMatch(
      encoding === "utf-8" ? /^$/ : /^Not valid UTF-8: a.ts \(read as (utf-16|cp932)\)/,
    );
  },
);

test("a stamp is trusted only once its tick has passed", async () => {
  expect(canTrustStamp({ mtimeMs: 0, ctimeMs: 9_000 }, 10_000)).toBe(false);
  expect(canTrustStamp({ mtimeMs: 10_500, ctimeMs: 0 }, 10_000)).toBe(false);
  expect(canTrustStamp({ mtimeMs: 5_000, ctimeMs: 5_000 }, 10_000)).toBe(true);

  const { root } = folder({ "a.ts": "one" });
  const stale = (tree) => tree.records.map((record) => withFields(record, { hash: "from the cache" }));
  expect((await scan(root, stale(await scan(root)))).records[0]?.hash).toBe(sha256("one"));
  expect((await scan(root, stale(await scanLater(root)))).records[0]?.hash).toBe("from the cache");
});

test("an edit that keeps the size and the modification time is seen", async () => {
  const workspace = folder({ "a.ts": "one" });
  utimesSync(workspace.at("a.ts"), 1000, 1000);
  const before = await scanLater(workspace.root);
  const { ctimeMs } = statSync(workspace.at("a.ts"));
  while (statSync(workspace.at("a.ts")).ctimeMs === ctimeMs)
    utimesSync(workspace.write({ "a.ts": "two" }).at("a.ts"), 1000, 1000);
  expect((await scan(workspace.root, before.records)).records[0]?.hash).toBe(sha256("two"));
});

test("a file that changes during a request makes the request start over", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `f${100 + index}.ts`);
  const workspace = folder({ ...stubs(...names), "z.ts": "export const oldName = 1;\n" });
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  const onProgress = vi.fn().mockImplementation(({ stage }) => {
    if (stage !== "indexing") return;
    workspace.write({ "z.ts": "export const newName = 22;\n" });
    onProgress.mockReset();
  });
  const { text } = await newService()
    .generateContext(workspace.root, { task: "newName" }, { onProgress })
    .finally(() => now.mockRestore());
  expect(text).toContain("newName = 22");
});

test("a file that changes after the scan is still read as it was, if git or an earlier change has its bytes", async () => {
  const repo = repository().commit({ "app/clean.ts": "clean", "app/busy.ts": "first" });
  repo.write({ "app/untracked.ts": "untracked" });
  // Old enough for their stamps to be trusted, so the first scan holds none of them.
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => now.mockRestore());
  const options = { useGitignore: true, useAiIgnore: true, unignore: [], ownPlaces: {} };
  const scan = (earlier?) =>
    scanWorkingTree(
      new Rules(repo.at("app"), options),
      { earlier, known: (path) => earlier?.records.find((each) => each.path === path) },
      new Run(),
    );
  const first = await scan();
  repo.write({ "app/busy.ts": "second" });
  const tree = await scan(first);
  repo.write({ "app/busy.ts": "third", "app/untracked.ts": "changed" }).remove("app/clean.ts");

  const [busy, clean, untracked] = tree.records;
  expect(`${await tree.read(busy)} ${await tree.read(clean)}`).toBe("second clean");
  await expect(tree.read(untracked)).rejects.toThrow("untracked.ts changed");
  // A file that went after the request began tells of no lost event.
  expect(() => tree.checkAsOf(clean, clean.ctimeMs)).not.toThrow();
  expect(() => tree.checkAsOf(clean, Date.now())).toThrow("clean.ts changed");
});
