import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { devNull } from "node:os";
import { codeOf, messageOf, RepobriefError } from "../../core/errors.js";
import { Run } from "../../core/run.js";

/**
 * A repository's config can name programs for git to run. These settings disarm the ones that our
 * commands could reach. Never run `status`, `diff` or `hash-object`: their filters have no off switch.
 */
const SAFE_FLAGS = [
  ["--no-pager", "--no-optional-locks", "--no-replace-objects"],
  ["-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`],
].flat();

/** Set inside git hooks, where they would point every command at the hook's repository, or bend its paths. */
const REDIRECTS =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|[A-Z]+_PATHSPECS)$/;

export interface GitResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export function spawnGit(folder: string, args: readonly string[]): ChildProcessWithoutNullStreams {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  // A partial clone would fetch missing objects through whatever transport its config names.
  const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_TERMINAL_PROMPT: "0" };
  const env = { ...Object.fromEntries(inherited), ...offline, LC_ALL: "C" };
  return spawn("git", ["-C", folder, ...SAFE_FLAGS, ...args], { env, windowsHide: true });
}

/** Rejects only when git cannot be started. */
export function tryGit(folder: string, args: readonly string[], input?: string): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(folder, args);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.on("error", (error) => reject(cannotStartGit(error)));
    if (input !== undefined) {
      // When git ends before it has read all, its exit code says why.
      child.stdin.on("error", (error) => codeOf(error) !== "EPIPE" && reject(cannotStartGit(error)));
      child.stdin.end(input);
    }
    child.stdout.on("data", (data: Buffer) => stdout.push(data));
    child.stderr.on("data", (data: Buffer) => stderr.push(data));
    child.on("close", (exitCode) =>
      resolve({
        exitCode,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
  });
}

export async function runGit(folder: string, args: readonly string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(folder, args);
  if (exitCode !== 0) throw gitFailure(args[0] ?? "", stderr);
  return stdout;
}

/** For an output with an entry for each of 100,000 files. It lets other work in between. */
export async function forEachMatch(
  output: string,
  entry: RegExp,
  visit: (match: RegExpExecArray) => void,
): Promise<void> {
  const run = new Run();
  let count = 0;
  for (const match of output.matchAll(entry)) {
    visit(match);
    if (++count % 1000 === 0) await run.pause();
  }
}

export function gitFailure(command: string, stderr: string): RepobriefError {
  const lines = stderr.trim().split("\n");
  const cause = lines.find((line) => line.startsWith("fatal:")) ?? lines[0];
  const message = `git ${command} failed: ${cause?.replace(/^fatal: /, "") || "it gave no reason"}`;
  const hint = /promisor|lazy fetch/.test(stderr)
    ? "This partial clone lacks files of that commit, and repobrief never fetches. Check the commit out once."
    : "Check that `git status` works in this folder.";
  return new RepobriefError("git_failed", message, hint);
}

export function cannotStartGit(error: unknown): RepobriefError {
  const cause = codeOf(error) === "ENOENT" ? "it is not on PATH" : messageOf(error);
  return new RepobriefError("git_failed", `git cannot be run: ${cause}`, "Install git.", { cause: error });
}
