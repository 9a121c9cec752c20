import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { packageFile } from "../../src/core/package-files.js";
import type { Expected } from "./facts.js";
import { type Command, runProgram } from "./programs.js";

/** A program under `oracles/`. It runs in a checkout, reads one path per line, and prints JSON keyed by path. */
interface Oracle {
  extensions: readonly string[];
  /** The commands that build the oracle. They run once, in a copy of its folder. */
  build: readonly Command[];
  command(folder: string): Command;
}

const JAVAC_TREES = "--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED";

export const ORACLES = {
  typescript: {
    extensions: [".ts", ".tsx", ".mts", ".cts"],
    build: [
      ["npm", "install", "--prefix", ".", "--ignore-scripts"],
      [process.execPath, "node_modules/typescript/bin/tsc"],
    ],
    command: (folder) => [process.execPath, "--max-old-space-size=4096", join(folder, "main.js")],
  },
  python: {
    extensions: [".py", ".pyi"],
    build: [],
    command: (folder) => ["python3", "-I", join(folder, "main.py")],
  },
  go: {
    extensions: [".go"],
    build: [["go", "build", "-o", "oracle"]],
    command: (folder) => [join(folder, "oracle")],
  },
  rust: {
    extensions: [".rs"],
    build: [["cargo", "build", "--target-dir", "target"]],
    command: (folder) => [join(folder, "target/debug/oracle")],
  },
  java: {
    extensions: [".java"],
    build: [["javac", JAVAC_TREES, "Main.java", "Hierarchy.java"]],
    command: (folder) => ["java", JAVAC_TREES, "-cp", folder, "Main"],
  },
} as const satisfies Record<string, Oracle>;

export type Language = keyof typeof ORACLES;

function hashOf(folder: string): string {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const path = join(folder, name);
    if (statSync(path).isFile()) hash.update(`${name}\0`).update(readFileSync(path));
  }
  return hash.digest("hex").slice(0, 12);
}

/** Runs the oracle, and caches its answers by its source and the commit. It may write into `checkout`. */
export function askOracle(
  { language, commit }: { language: Language; commit: string },
  checkout: string,
  paths: readonly string[],
): Record<string, Expected> {
  const oracle: Oracle = ORACLES[language];
  const source = packageFile(`bench/accuracy/oracles/${language}`);
  const folder = join(envPaths("repobrief-accuracy", { suffix: "" }).cache, `${language}-${hashOf(source)}`);
  const [built, answers] = [join(folder, "built"), join(folder, `${commit}.json`)];
  if (!existsSync(built)) {
    cpSync(source, folder, { recursive: true });
    for (const command of oracle.build) runProgram(command, folder);
    writeFileSync(built, "");
  }
  if (!existsSync(answers)) {
    const printed: unknown = JSON.parse(runProgram(oracle.command(folder), checkout, paths.join("\n")));
    writeFileSync(`${answers}.part`, JSON.stringify(printed));
    renameSync(`${answers}.part`, answers);
  }
  return JSON.parse(readFileSync(answers, "utf8"));
}
