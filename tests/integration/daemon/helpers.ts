import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { ask, LONG_PATIENCE_MS } from "../../../src/daemon/client.js";
import { readNote } from "../../../src/daemon/note.js";
import { folder, tempFolder } from "../../support/workspace.js";
import { MAIN, stopAtEnd } from "../programs.js";

export const SOON = { timeout: 60_000, interval: 50 };

export const FILES = {
  "src/retry.ts": "export function retryUpload(times: number) {\n  return times;\n}\n",
  "src/main.ts": 'import { retryUpload } from "./retry.js";\nretryUpload(3);\n',
};

/** The built command with a home of its own, whose resident process ends with the test. */
export function user({ home = tempFolder(), workspace = folder(FILES), variables = {} } = {}) {
  const env = { ...process.env, REPOBRIEF_HOME: home, REPOBRIEF_BACKGROUND: "on", ...variables };
  stopAtEnd(home);
  const start = (args, { env: own = {}, cwd = workspace.root, main = MAIN, input = "" } = {}) => {
    const child = spawn(process.execPath, [main, ...args], { cwd, env: { ...env, ...own } });
    const said = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (said[name] += text));
    child.stdin.on("error", () => child.stdin.destroy()).end(input);
    return { child, said, ended: once(child, "close").then(([code]) => ({ code, ...said })) };
  };
  const run = (args, options?) => start(args, options).ended;
  const json = async (args, options?) => JSON.parse((await run([...args, "--json"], options)).stdout);
  /** Waits until a process other than `earlier` listens, and gives its id. */
  const resident = (earlier?: number) =>
    vi.waitFor(async () => {
      const note = readNote(home);
      expect(await ask(note, { type: "ping" }, { patienceMs: LONG_PATIENCE_MS })).toHaveProperty("reply");
      expect(note.pid).not.toBe(earlier);
      return note.pid;
    }, SOON);
  const warm = async (options?) => {
    await run(["search", "retry"], options);
    return resident();
  };
  /** A command alone watches nothing. */
  const isServed = async (options?) => (await json(["status"], options)).watch.folders > 0;
  return { home, workspace, env, start, run, json, resident, warm, isServed };
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}

export const hasEnded = (pid: number) => vi.waitFor(() => expect(isAlive(pid)).toBe(false), SOON);
