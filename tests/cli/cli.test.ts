import { readFileSync, truncateSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Terminal } from "../../src/cli/terminal.js";
import { folder, functions, repository, stubs } from "../support/workspace.js";
import { run, streams } from "./helpers.js";

const FILES = {
  "src/upload.ts": "export function retryUpload() {}\n",
  "src/é.ts": functions("other", 2),
  "logo.png": Buffer.from([1, 0, 0]),
};

test("pack prints the prompt to stdout, and a summary to stderr", async () => {
  const { code, stdout, stderr } = await run(folder(FILES), [
    "pack",
    "--task",
    "retry failed uploads",
    "--budget",
    "16k",
  ]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^<context>.*retryUpload.*<\/context>\n$/s);
  expect(stderr).toMatch(/^Packed \d+ of 16,000 tokens \(o200k_base\).*\n$/);
});

test("--json prints the reply, --quiet leaves only warnings, and --explain shows the sums", async () => {
  const { stdout, stderr } = await run(folder(FILES), [
    "pack",
    "--json",
    "--quiet",
    "--exclude",
    "*.rs",
    "--exclude",
    "é.ts",
  ]);
  expect(JSON.parse(stdout).selectedFiles).toMatchObject([{ path: "src/upload.ts" }]);
  expect(stderr).toBe('warning: The exclude pattern "*.rs" matches no file.\n');
  expect((await run(folder(FILES), ["pack", "-t", "upload", "--explain"])).stderr).toMatch(
    /^src\/upload.ts\n +\+[\d.]+ {2}matches the task's words \([\w-]+, /,
  );
});

test.each([
  ["lines", "src/upload.ts\r\n\r\nsrc/é.ts\r\n"],
  ["NULs", "src/upload.ts\0src/é.ts\0"],
  ["git's quoting", 'src/upload.ts\n"src/\\303\\251.ts"\n'],
  ["UTF-16", Buffer.from("\ufeffsrc/upload.ts\r\nsrc/é.ts\r\n", "utf16le")],
])("--stdin reads paths in %s", async (_name, input) => {
  const { stdout } = await run(folder({ ...FILES, ...stubs("x.ts") }), ["pack", "--stdin", "--json"], {
    input,
  });
  expect(JSON.parse(stdout).selectedFiles.map(({ path }) => path)).toEqual(["src/upload.ts", "src/é.ts"]);
});

test("--task - reads the task from stdin, without colour codes", async () => {
  expect(
    (await run(folder(FILES), ["pack", "--task", "-"], { input: "\x1b[31mretry\x1b[0m\r\nit\r\n" })).stdout,
  ).toContain("<task>\nretry\nit\n</task>");
});

test("-o writes a file that the next run does not pack", async () => {
  const workspace = folder(FILES);
  const packed = async () => {
    expect((await run(workspace, ["pack", "-o", workspace.at("out/pack.xml")])).stdout).toBe("");
    return readFileSync(workspace.at("out/pack.xml"), "utf8");
  };
  expect(await packed()).toBe(await packed());
});

test.each([
  [["pack", "--budget", "lots"], 2, "--budget: expected a number of tokens"],
  [["pack", "--format", "html"], 2, "--format: expected one of xml"],
  [["pack", "--bugdet", "5"], 2, "Did you mean --budget?"],
  [["selections", "save", "--set", "src=full"], 2, "error: The name: expected one line"],
  [["implement", ""], 2, "error: The task file: expected text"],
  [["issue", ""], 2, "error: The issue: expected text"],
  [["pakc"], 2, "Did you mean pack?"],
  [["pack", "--stdin"], 2, "has no paths"],
  [["pack", "--stdin", "--task", "-"], 2, "cannot both"],
  [["changes"], 2, "missing required argument"],
  [["pack", "src/uplod.ts"], 1, "hint: Did you mean src/upload.ts?"],
  [["pack", "--budget", "3"], 1, "the minimum is"],
  [["pack", "-o", "package.json/x"], 1, "Cannot write"],
])("%j exits with %i and says why", async (args, code, words) => {
  const workspace = folder(FILES);
  expect(await run(workspace, args)).toMatchObject({
    code,
    stdout: "",
    stderr: expect.stringContaining(words),
  });
  if (args.includes("-o")) return;
  expect(Object.keys(JSON.parse((await run(workspace, [...args, "--json"])).stdout).error)).toEqual([
    "code",
    "message",
    "hint",
  ]);
});

test("the other commands print their results", async () => {
  const repo = repository().commit(FILES).write({ "src/upload.ts": "export function upload() {}\n" });
  const expected = [
    [["tree"], "src/\n  upload.ts\n  é.ts\n"],
    [["tree", "--why", "logo.png"], "logo.png: skipped: binary\n"],
    [["map", "src/upload.ts", "--ref", "HEAD"], "src/upload.ts\n1| export function retryUpload();\n"],
    [
      ["changes", "HEAD"],
      "M src/upload.ts\n    + 1: export function upload()\n    - 1: export function retryUpload()\n",
    ],
    [["index"], "Indexed 2 files"],
    [["status"], "up to date"],
    [["clear"], ""],
    [["status"], "not built yet"],
    [["init"], "Created .ai/context.yaml\nCreated .aiignore\n"],
    [["init"], "Kept .aiignore as it is\n"],
    [["pack", "--help"], "Examples:"],
  ];
  for (const [args, text] of expected) {
    expect(await run(repo, args)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(text),
      stderr: expect.not.stringContaining("warning"),
    });
  }
});

test("a terminal gets a bar on long work, and colour unless NO_COLOR is set", () => {
  const shown = (options) => {
    const now = vi.spyOn(performance, "now").mockReturnValue(0);
    const io = streams(options);
    const terminal = new Terminal(io, false);
    terminal.progress({ stage: "reading", done: 1, total: 4 });
    now.mockReturnValue(1000);
    terminal.progress({ stage: "indexing", done: 2, total: 4 });
    terminal.warning("a\x1b[2J");
    now.mockRestore();
    return io.written.stderr;
  };
  const bar = `\rIndexing ${"█".repeat(12)}${"░".repeat(12)} 2/4\x1b[K\r\x1b[K`;
  expect(shown({ isTTY: true })).toBe(`${bar}\x1b[33mwarning:\x1b[0m a\\x1b[2J\n`);
  expect(shown({ isTTY: true, env: { NO_COLOR: "1" } })).toBe(`${bar}warning: a\\x1b[2J\n`);
  expect(shown({})).toBe("warning: a\\x1b[2J\n");
});

test("refs prints places, candidates, or just the tests", async () => {
  const repo = repository({
    "pay.ts": "export function charge() {}\nexport function refund() {\n  charge();\n}\n",
    "till.py": "def refund(): pass\n",
    "pay.test.ts": "import { refund } from './pay';\nrefund();\n",
  });
  const printed = async (...args) => (await run(repo, ["refs", ...args])).stdout;
  expect(await printed("charge", "--depth", "2")).toBe(
    "Defined at:\n  pay.ts:1: export function charge()\n\nUsed by:\n  pay.ts:3: [call in refund] charge();\n\n" +
      "Used by, 2 steps away:\n  pay.test.ts:1: [import] import { refund } from './pay';\n  pay.test.ts:2: [call] refund();\n\n" +
      "Tests:\n  pay.test.ts\n",
  );
  expect(await printed("charge", "--tests")).toBe("pay.test.ts\n");
  expect(await printed("pay.ts#refund", "--uses")).toContain(
    "Uses:\n  pay.ts:1: [call] export function charge()\n",
  );
  expect(await printed("refund")).toContain(
    "Candidates:\n  pay.ts#refund  (line 2: export function refund())\n  till.py#refund",
  );
});

test.each([["pack"], ["refs"], ["implement"], ["issue"], ["index"], ["pack", "-C"], ["pack", "src", "-o"]])(
  "%s with a name that is too long for the disk is a plain error",
  async (...args) => {
    const { code, stderr } = await run(folder(FILES), [...args, `${"long".repeat(80)}.ts`]);
    expect(code).toBeGreaterThan(0);
    expect(stderr).toMatch(/^error: .*\nhint: (?!This is a bug)/);
  },
);

test("a skipped image is for status and the JSON, and a file that may hide code is for stderr too", async () => {
  const workspace = folder({ ...FILES, "dump.sql": "" });
  truncateSync(workspace.at("dump.sql"), 11 * 1024 ** 2);
  for (const args of [
    ["pack"],
    ["search", "upload"],
    ["grep", "Upload"],
    ["map"],
    ["tree"],
    ["refs", "src/upload.ts"],
  ]) {
    const { stderr } = await run(workspace, args);
    expect(stderr.match(/^Skipped.*/gm), args[0]).toEqual([
      "Skipped 1 file, too large (over 10 MB): dump.sql",
    ]);
  }
  expect((await run(workspace, ["status"])).stdout).toContain("Skipped 1 file, binary: logo.png");
  expect((await run(workspace, ["pack", "--json"])).stdout).toContain("logo.png");
});

test("a pack's files are listed for a terminal or beside a saved pack, but not to a program that has the pack", async () => {
  const workspace = folder(FILES);
  const [args, listing] = [["pack", "src/upload.ts"], / +6 {2}src\/upload.ts\nPacked /];
  expect((await run(workspace, args)).stderr).not.toMatch(listing);
  expect((await run(workspace, args, { isTTY: true })).stderr).toMatch(listing);
  expect((await run(workspace, [...args, "-o", workspace.at("pack.xml")])).stderr).toMatch(listing);
});
