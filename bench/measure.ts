import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sum } from "../src/core/collections.js";

export interface Row {
  name: string;
  value: number;
  unit: "ms" | "MB";
  note?: string;
}

export interface Finished {
  stdout: string;
  stderr: string;
  ms: number;
  /** The peak memory of the largest process. It is NaN without GNU `time`. */
  peakMB: number;
}

export const TASK = "retry a request when the connection is closed";

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The median time of `action`, in milliseconds. `before` runs ahead of each, untimed. */
export async function time(
  runs: number,
  action: (run: number) => unknown,
  before?: () => void,
): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    before?.();
    const start = performance.now();
    await action(run);
    times.push(performance.now() - start);
  }
  return median(times);
}

const HAS_GNU_TIME = spawnSync("time", ["-f", "%M", "true"]).status === 0;

/** Runs and times a program. It throws if the program fails, unless `mayFail` is set. */
export function runTimed(
  command: readonly string[],
  options: {
    cwd?: string;
    env?: NodeJS.ProcessEnv;
    limitMs?: number;
    input?: string;
    mayFail?: boolean;
  } = {},
): Finished {
  const folder = mkdtempSync(join(tmpdir(), "repobrief-time-"));
  const report = join(folder, "peak");
  // `timeout` comes with GNU systems too. Ending only `time` would leave the program running.
  const limit = options.limitMs ? ["timeout", "--signal=KILL", `${options.limitMs / 1000}`] : [];
  const [program = "", ...args] = HAS_GNU_TIME
    ? ["time", "-f", "%M", "-o", report, ...limit, ...command]
    : command;
  try {
    const start = performance.now();
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      input: options.input,
      encoding: "utf8",
      maxBuffer: 1024 ** 3,
      timeout: HAS_GNU_TIME ? undefined : options.limitMs,
    });
    const ms = performance.now() - start;
    if (ms >= (options.limitMs ?? Infinity))
      throw new Error(`it was stopped after ${Math.round(ms / 1000)} s`);
    if (status !== 0 && !options.mayFail)
      throw new Error(`${command.join(" ")} failed: ${error?.message ?? stderr.trim().slice(-300)}`);
    // After a failure, `time` writes a line about it before the figure.
    const peakKB = HAS_GNU_TIME ? Number(/\d+(?=\s*$)/.exec(readFileSync(report, "utf8"))?.[0]) : Number.NaN;
    return { stdout, stderr, ms, peakMB: peakKB / 1024 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function megabytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  // A running server may delete a file meanwhile.
  return sum(files, (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0) / 1024 ** 2;
}
