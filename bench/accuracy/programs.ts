import { spawnSync } from "node:child_process";
import { isMissingFile } from "../../src/core/errors.js";

export type Command = readonly [program: string, ...args: string[]];

/** Runs a program and returns its standard output. It throws if the program fails. */
export function runProgram([program, ...args]: Command, cwd: string, input = ""): string {
  const options = { cwd, input, encoding: "utf8", maxBuffer: 1024 ** 3 } as const;
  const { error, status, stdout, stderr } = spawnSync(program, args, options);
  if (isMissingFile(error)) throw new Error(`${program} is not installed, or not on the PATH.`);
  if (status !== 0) throw new Error(`${program} failed: ${(stderr || stdout).trim() || error?.message}`);
  return stdout;
}
