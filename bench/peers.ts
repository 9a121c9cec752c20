import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../src/core/errors.js";
import { addComment } from "./edits.js";
import { median, megabytesIn, type Row, runTimed, TASK } from "./measure.js";
import type { Subject } from "./subject.js";

interface Step {
  /** The step's name, which follows the peer's name. */
  name: string;
  /** Default: the peer's name. */
  program?: string;
  args: string[];
  runs?: number;
  isAfterEdit?: boolean;
  /** The index that the step leaves in the workspace, whose size is measured. */
  index?: string;
}

const LIMIT_MS = 5 * 60 * 1000;

function stepsOf(output: string, literal: string): Record<string, Step[]> {
  const aider = ["--show-repo-map", "--map-tokens", "32000", "--model", "gpt-4o", "--no-analytics"];
  return {
    repomix: [
      { name: "", args: ["--quiet", "-o", output] },
      { name: "--compress", args: ["--compress", "--quiet", "-o", output] },
    ],
    codegraph: [
      { name: "init", args: ["init", "."], index: ".codegraph" },
      { name: "sync", args: ["sync"], isAfterEdit: true },
      { name: "explore", args: ["explore", TASK], runs: 3 },
    ],
    semble: [
      { name: "first search", args: ["search", TASK, "."] },
      { name: "search", args: ["search", TASK, "."] },
    ],
    aider: [
      {
        name: "repo map",
        args: [...aider, "--no-check-update", "--no-gitignore", "--no-show-release-notes"],
      },
    ],
    rg: [{ name: "", args: ["--fixed-strings", "--", literal, "."], runs: 5 }],
    zoekt: [
      { name: "index", program: "zoekt-index", args: ["-index", `${output}.zoekt`, "."] },
      { name: "", args: ["-index_dir", `${output}.zoekt`, `case:yes ${JSON.stringify(literal)}`], runs: 5 },
    ],
    ctags: [{ name: "", args: ["-R", "-f", `${output}.tags`, "."] }],
  };
}

export const PEERS = Object.keys(stepsOf("", ""));

/** Runs each of these programs that is on the PATH. One that is not, or that fails, is reported and left out. */
export function* measurePeers(
  { root, file, literal }: Subject,
  peers: readonly string[],
  scratch: string,
): Generator<Row> {
  const steps = stepsOf(join(scratch, "peer-output"), literal);
  const before = new Set(readdirSync(root));
  for (const peer of peers.filter((name) => name in steps)) {
    // aider asks for a key before it prints its map, and sends nothing.
    const env = {
      DO_NOT_TRACK: "1",
      XDG_CACHE_HOME: mkdtempSync(join(scratch, "cache-")),
      OPENAI_API_KEY: "none",
    };
    const version = spawnSync(peer, ["--version"], { encoding: "utf8", env: { ...process.env, ...env } });
    try {
      if (version.error) throw new Error("it is not on the PATH");
      const note = /\d+\.\d+[\d.]*/.exec(version.stdout)?.[0];
      for (const { name: step, program = peer, args, runs = 1, isAfterEdit, index } of steps[peer] ?? []) {
        if (isAfterEdit) addComment(join(root, file));
        const name = `${peer} ${step}`.trim();
        const results = Array.from({ length: runs }, () =>
          runTimed([program, ...args], { cwd: root, env, limitMs: LIMIT_MS }),
        );
        yield { name, value: median(results.map(({ ms }) => ms)), unit: "ms", note };
        yield { name: `${name}, memory`, value: median(results.map(({ peakMB }) => peakMB)), unit: "MB" };
        if (index) yield { name: `${name}, disk`, value: megabytesIn(join(root, index)), unit: "MB" };
      }
    } catch (error) {
      console.log(`${peer} is skipped: ${messageOf(error).replace(/\s+/g, " ")}`);
    } finally {
      for (const name of readdirSync(root))
        if (!before.has(name)) rmSync(join(root, name), { recursive: true });
    }
  }
}
