import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Steps } from "../../../core/steps.js";

const SHELL = "/bin/sh";
/** The shell's input ends when this process does, however that comes about. */
const REMOVE_AT_END = 'read -r line; command -p rm -rf -- "$0"';

/**
 * Runs `use` with a private temporary folder, and then removes the folder. A shell removes it if this
 * process is killed first. A signal handler would not work: threads get no signals, and a library
 * must leave them to its host.
 */
export function* withScratchFolder<T>(use: (folder: string) => Steps<T>): Steps<T> {
  const folder = join(tmpdir(), `repobrief-diff-${randomUUID()}`);
  // The shell is detached to survive Ctrl-C. It shares our stderr, so whoever waits for our
  // output also waits for the removal.
  const remover = existsSync(SHELL)
    ? spawn(SHELL, ["-c", REMOVE_AT_END, folder], { detached: true, stdio: ["pipe", "ignore", "inherit"] })
    : undefined;
  remover?.on("error", (error) => process.emitWarning(`A signal would leave ${folder}: ${error.message}`));
  try {
    mkdirSync(folder, { mode: 0o700 });
    return yield* use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
    remover?.kill();
  }
}
