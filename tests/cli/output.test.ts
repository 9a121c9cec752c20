import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import iconv from "iconv-lite";
import { describe, expect, test, vi } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { SAVED_PACK } from "../../src/text/saved-pack.js";
import { folder, newService, repository, stubs, tempFolder } from "../support/workspace.js";
import { run } from "./helpers.js";

const COMMANDS = [
  ["pack", "b.py"],
  ["implement", "--task", "change b"],
  ["review"],
  ["fix"],
  ["issue", "issue.md"],
];
const project = () =>
  repository()
    .commit({ ...stubs("a.py", "b.py"), "issue.md": "# Broken\n" })
    .write({ "b.py": "b = 2\n" });
const input = "b.py:1:1: error: broken\n";

describe("-o", () => {
  test.each(COMMANDS)("%s does not replace a source file without --force", async (...args) => {
    const workspace = project();
    const output = workspace.at("a.py");
    const refused = await run(workspace, [...args, "-o", output], { input });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("add --force") });
    expect(readFileSync(output, "utf8")).toBe("// a.py\n");
    expect((await run(workspace, [...args, "-o", output, "--force"], { input })).code).toBe(0);
    expect(readFileSync(output, "utf8")).toMatch(/^<context>/);
  });

  test.each(COMMANDS)("%s replaces an empty file, and its own output in every format", async (...args) => {
    const [workspace, output] = [project(), folder({ out: "" }).at("out")];
    for (const flags of [["-f", "markdown"], ["-f", "plain"], ["--json"], ["--json", "-f", "plain"], [], []])
      expect((await run(workspace, [...args, ...flags, "-o", output], { input })).code).toBe(0);
  });

  test.each([
    ["a binary file", Buffer.alloc(9)],
    ["notes that start like a pack", "## Review\n\nLooks good.\n"],
    ["other XML", "<context>\n<bean/>\n</context>\n"],
  ])("keeps %s, also behind a link", async (_name, content) => {
    const workspace = folder({ kept: content, ...stubs("b.py") });
    symlinkSync("kept", workspace.at("link"));
    for (const name of ["kept", "link"])
      expect((await run(workspace, ["pack", "b.py", "-o", workspace.at(name)])).code).toBe(1);
    expect(readFileSync(workspace.at("kept"))).toEqual(Buffer.from(content));
  });

  test("fix refuses before it runs the command", async () => {
    const workspace = project();
    const check = [process.execPath, "-e", "fs.writeFileSync('ran', '')"];
    expect((await run(workspace, ["fix", "-o", workspace.at("a.py"), "--", ...check])).code).toBe(1);
    expect(existsSync(workspace.at("ran"))).toBe(false);
  });
});

test.each([
  ["XML", [], Buffer.from],
  ["Markdown with CRLF", ["-f", "markdown"], (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["plain text from PowerShell", ["-f", "plain"], (text) => iconv.encode(text, "utf-16")],
  ["JSON", ["--json"], Buffer.from],
])("a pack saved as %s does not bring back what is ignored since", async (_name, flags, save) => {
  const workspace = folder({ "plan.py": "merger = 'zanzibar'\n", ...stubs("b.py") });
  const { stdout } = await run(workspace, ["pack", ...flags]);
  workspace.write({ "prompt.txt": save(stdout), ".aiignore": "plan.py\n" });
  for (const args of [
    ["pack"],
    ["pack", "*.txt", "b.py"],
    ["pack", "-t", "merger"],
    ["grep", "merger"],
    ["search", "merger"],
  ])
    expect((await run(workspace, args)).stdout).not.toContain("zanzibar");
  expect((await newService().getFileMap(workspace.root)).skipped).toMatchObject([
    { path: "prompt.txt", reason: SAVED_PACK },
  ]);
});

test("input in a code page is read, and named", async () => {
  const task = iconv.encode("исправить расчёт цены", "windows-1251");
  for (const args of [["pack", "--task", "-"], ["fix"]]) {
    const { stdout, stderr } = await run(folder(stubs("a.py")), args, { input: task });
    expect(stdout).toContain("исправить расчёт цены");
    expect(stderr).toContain("(read as windows-1251)");
  }
});

test.skipIf(process.platform === "win32").each(["SIGTERM", "SIGINT", "SIGHUP"] as const)(
  "%s to fix ends the command and what it has started, and leaves no file",
  async (signal) => {
    const script = `require("net").createServer((socket) => socket.write("x")).listen("socket", () => require("fs").writeFileSync("started", ""));`;
    const [workspace, TMPDIR] = [folder({ "wait.cjs": script }), tempFolder()];
    const args = [packageFile("dist/cli/main.js"), "fix", "--", `"${process.execPath}" wait.cjs; true`];
    const fix = spawn(process.execPath, args, { cwd: workspace.root, env: { ...process.env, TMPDIR } });
    await vi.waitUntil(() => existsSync(workspace.at("started")), { timeout: 20_000 });
    const socket = connect(workspace.at("socket"));
    await once(socket, "data");
    const ended = Promise.all([once(fix, "exit"), once(socket.resume(), "close")]);
    fix.kill(signal);
    expect((await ended)[0]).toEqual([null, signal]);
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
