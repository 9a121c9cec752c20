import { spawnSync } from "node:child_process";
import { packageFile } from "../src/core/package-files.js";

export interface Row {
  name: string;
  value: number;
  unit: "ms" | "MB";
  note?: string;
}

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

const REPORT_MEMORY = `process.on("exit", () => process.stderr.write("\\npeak " + process.resourceUsage().maxRSS))`;

/** Runs the built command in a new process, as a user would. */
export function runCommand(
  home: string,
  args: readonly string[],
): { stdout: string; ms: number; peakMB: number } {
  const hook = `data:text/javascript,${encodeURIComponent(REPORT_MEMORY)}`;
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", hook, packageFile("dist/cli/main.js"), ...args],
    {
      env: { ...process.env, REPOBRIEF_HOME: home },
      encoding: "utf8",
      maxBuffer: 1024 ** 3,
    },
  );
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`repobrief ${args.join(" ")} failed: ${stderr}`);
  return { stdout, ms, peakMB: Number(/peak (\d+)$/.exec(stderr)?.[1]) / 1024 };
}
