import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/core/errors.js";
import type { Language } from "./oracle.js";
import { runProgram } from "./programs.js";

export interface Repository {
  /** The name on GitHub, as `owner/name`. The clone's folder is called `name`. */
  name: string;
  commit: string;
  language: Language;
}

export const REPOSITORIES: readonly Repository[] = [
  { name: "trpc/trpc", commit: "340811ba5320637fbaf48fccf3dbfdd258bd34db", language: "typescript" },
  { name: "colinhacks/zod", commit: "e516c3baf22615e20934116abebfed6c000222c2", language: "typescript" },
  { name: "pallets/flask", commit: "2ac89889f4cc330eabd50f295dcef02828522c69", language: "python" },
  { name: "pytest-dev/pytest", commit: "df87db7b0462fb764ef73fa00561adf8ad047572", language: "python" },
  { name: "gin-gonic/gin", commit: "dcaa4296d111981ffb31ac3eba90bb63e1eb5ab9", language: "go" },
  { name: "grpc/grpc-go", commit: "4793ad0474669eafbd5346c8a3d098fdfa542498", language: "go" },
  { name: "BurntSushi/ripgrep", commit: "3fce3b5bb0236da2df6d99672afb8a719642eca7", language: "rust" },
  { name: "tokio-rs/tokio", commit: "ea91b33ca57ff0581b38e735cc108f831bccbdaa", language: "rust" },
  { name: "google/gson", commit: "9835b6f90192f79cdf5300c528fc6212455fb6c1", language: "java" },
  { name: "apache/commons-lang", commit: "d15939ef46f0bd4144994df8be95cf5a7f91eb52", language: "java" },
];

export function shortName({ name }: Repository): string {
  return name.slice(name.indexOf("/") + 1);
}

/** Makes `destination` a checkout of the pinned commit. The clone is only read. */
export function checkOut(repository: Repository, clones: string, destination: string): void {
  const { name, commit } = repository;
  const clone = join(clones, shortName(repository));
  if (!existsSync(clone))
    throw new Error(`There is no clone. Run: git clone https://github.com/${name} ${clone}`);
  runProgram(["git", "clone", "--shared", "--no-checkout", clone, destination], clones);
  try {
    runProgram(["git", "-c", "core.autocrlf=false", "checkout", "--detach", commit], destination);
  } catch (error) {
    throw new Error(`${messageOf(error)}\nRun: git -C ${clone} fetch origin ${commit}`, { cause: error });
  }
}

export function trackedFiles(checkout: string, extensions: readonly string[]): string[] {
  const patterns = extensions.map((extension) => `*${extension}`);
  return runProgram(["git", "ls-files", "-z", ...patterns], checkout)
    .split("\0")
    .filter(Boolean);
}
