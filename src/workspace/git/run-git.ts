import { type ChildProcessWithoutNullStreams, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import { codeOf, messageOf, RepobriefError } from "../../core/errors.js";
import { type Step, type Steps, take } from "../../core/steps.js";
import { findTop, indexFileOf } from "./git-folder.js";

/**
 * A repository's config can name programs for git to run. These flags disable those that our commands could
 * reach. Never run `git status` or `git diff` in a repository, because their filters cannot be disabled.
 */
const SAFE_FLAGS = [
  ["--no-pager", "--no-optional-locks", "--no-replace-objects"],
  // Git understands `/dev/null` on Windows too.
  ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"],
].flat();

/**
 * Git sets these variables for hooks. They would redirect every command to the hook's
 * repository, or change its paths.
 */
const REDIRECTS =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|[A-Z]+_PATHSPECS)$/;

/** Windows looks for a program in the current folder first, where a repository could have a git.exe. */
const SPAWNING = {
  windowsHide: true,
  cwd: process.platform === "win32" ? dirname(process.execPath) : undefined,
};

export interface GitResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** The arguments and the environment for one run of git. */
function gitInvocation(
  folder: string,
  args: readonly string[],
  isOnline = false,
): { argv: string[]; env: NodeJS.ProcessEnv } {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  // A partial clone would fetch missing objects through whatever transport its config names.
  const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_TERMINAL_PROMPT: "0" };
  const top = process.env.GIT_INDEX_FILE && findTop(resolve(folder));
  const env = {
    ...Object.fromEntries(inherited),
    ...(!isOnline && offline),
    ...(top && { GIT_INDEX_FILE: indexFileOf(top) }),
    LC_ALL: "C",
  };
  return { argv: ["-C", resolve(folder), ...SAFE_FLAGS, ...args], env };
}

export function spawnGit(folder: string, args: readonly string[]): ChildProcessWithoutNullStreams {
  const { argv, env } = gitInvocation(folder, args);
  return spawn("git", argv, { ...SPAWNING, env });
}

interface GitCall {
  input?: string;
  /** A file descriptor, for an output that may be too large to hold. */
  output?: number;
  /** Stops git from reading any settings or finding any repository. */
  isIsolated?: boolean;
  /** Lets git fetch and ask for a login. Use this only for a repository whose settings we wrote. */
  isOnline?: boolean;
  /** The encoding of the output. "latin1" preserves every byte. */
  encoding?: BufferEncoding;
}

/** Creates a step that runs git. The step fails only if git cannot be started. */
export function gitStep(folder: string, args: readonly string[], call: GitCall = {}): Step<GitResult> {
  const { argv, env } = gitInvocation(folder, args, call.isOnline);
  const { input, output = "pipe", isIsolated, encoding } = call;
  const stdio: StdioOptions = [input === undefined ? "ignore" : "pipe", output, "pipe"];
  const options = { ...SPAWNING, env: isIsolated ? isolated(env, folder) : env, stdio };
  return {
    now(): GitResult {
      const result = spawnSync("git", argv, { ...options, input, maxBuffer: Number.POSITIVE_INFINITY });
      if (result.error && !isClosedPipe(result.error)) throw cannotStartGit(result.error);
      return {
        exitCode: result.status,
        stdout: result.stdout?.toString(encoding) ?? "",
        stderr: `${result.stderr}`,
      };
    },
    later: (signal) =>
      new Promise((resolve, reject) => {
        const child = spawn("git", argv, { ...options, signal });
        const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
        child.on("error", (error) => reject(signal?.aborted ? signal.reason : cannotStartGit(error)));
        child.stdin?.on("error", (error) => !isClosedPipe(error) && reject(cannotStartGit(error)));
        child.stdin?.end(input);
        child.stdout?.on("data", (data: Buffer) => stdout.push(data));
        child.stderr?.on("data", (data: Buffer) => stderr.push(data));
        child.on("close", (exitCode) =>
          resolve({
            exitCode,
            stdout: Buffer.concat(stdout).toString(encoding),
            stderr: `${Buffer.concat(stderr)}`,
          }),
        );
      }),
  };
}

/**
 * A closed pipe is not an error, since git's exit code says why it stopped reading.
 * Windows reports it as `EOF`.
 */
function isClosedPipe(error: Error): boolean {
  return codeOf(error) === "EPIPE" || codeOf(error) === "EOF";
}

function isolated(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !name.startsWith("GIT_"));
  const nowhere = { HOME: folder, XDG_CONFIG_HOME: folder, GIT_DIR: join(folder, "no-repository") };
  return { ...Object.fromEntries(kept), ...nowhere, GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };
}

export function tryGit(folder: string, args: readonly string[], input?: string): Promise<GitResult> {
  return gitStep(folder, args, { input }).later(undefined);
}

export async function runGit(folder: string, args: readonly string[], input?: string): Promise<string> {
  return outputOf(args, await tryGit(folder, args, input));
}

/** Like `runGit`, in steps. */
export function* git(folder: string, args: readonly string[], call?: GitCall): Steps<string> {
  return outputOf(args, yield* take(gitStep(folder, args, call)));
}

export function outputOf(args: readonly string[], { exitCode, stdout, stderr }: GitResult): string {
  if (exitCode === 0) return stdout;
  throw gitFailure(args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? "", stderr);
}

/** Visits the entries of an output that may list 100,000 files, yielding to other work in between. */
export function* forEachMatch(
  output: string,
  entry: RegExp,
  visit: (match: RegExpExecArray) => void,
): Steps<void> {
  let count = 0;
  for (const match of output.matchAll(entry)) {
    visit(match);
    if (++count % 1000 === 0) yield;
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
