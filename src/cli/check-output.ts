import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, createReadStream, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, RepobriefError } from "../core/errors.js";
import { decodeAs, detectEncoding, UTF8 } from "../text/decode.js";
import { inputWarnings } from "../text/encodings.js";
import { formatNumber } from "../text/wording.js";
import type { Streams } from "./terminal.js";

export interface CheckOutput {
  output: string;
  exitCode?: number | null;
  command?: string;
  warnings: string[];
}

/** This many bytes are kept from the start of an output, and as many from its end. */
const KEPT_BYTES = 1_900_000;
/** Windows has no process groups, and there a child ends with its parent. */
const HAS_GROUPS = process.platform !== "win32";
const STOP_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"] as const;

/** Reads the input to its end, however long it is, so that the writing program is not cut off. */
export async function readOutput(input: Streams["stdin"]): Promise<CheckOutput> {
  const [head, tail] = [[] as Buffer[], [] as Buffer[]];
  let [headBytes, tailBytes, dropped] = [0, 0, 0];
  for await (const piece of input) {
    const bytes = Buffer.from(piece);
    (headBytes < KEPT_BYTES ? head : tail).push(bytes);
    if (headBytes < KEPT_BYTES) headBytes += bytes.length;
    else tailBytes += bytes.length;
    while (tailBytes > KEPT_BYTES && tail.length > 1) {
      const { length } = tail.shift() as Buffer;
      [tailBytes, dropped] = [tailBytes - length, dropped + length];
    }
  }
  const parts = (dropped > 0 ? [head, tail] : [[...head, ...tail]]).map((pieces) => Buffer.concat(pieces));
  // A tool's output is text, whatever control characters it has.
  const encoding = detectEncoding(parts[0] as Buffer) ?? UTF8;
  const output = parts.map((part) => decodeAs(part, encoding)).join("\n...\n");
  const warnings = inputWarnings("the output", encoding);
  if (dropped > 0)
    warnings.push(`The output is long, so ${formatNumber(dropped)} bytes from its middle were not read.`);
  return { output, warnings };
}

/**
 * Runs a command and captures its output. A single argument is run by the shell. stdout and stderr share one file,
 * which keeps their order.
 */
export async function runCheck(
  [program = "", ...args]: readonly string[],
  cwd: string,
): Promise<CheckOutput> {
  const folder = mkdtempSync(join(tmpdir(), "repobrief-fix-"));
  const file = join(folder, "output");
  const descriptor = openSync(file, "a");
  let stoppedBy: NodeJS.Signals | undefined;
  try {
    const shell = args.length === 0 && /[\s|&;<>]/.test(program);
    // On Windows, npm and similar commands are scripts, which Node starts only through a shell and without quoting.
    const { spawn } = (await import("cross-spawn")).default;
    // The command gets its own process group, so that it and all its children can be signalled together.
    const child = spawn(program, args, {
      cwd,
      shell,
      detached: HAS_GROUPS,
      stdio: ["ignore", descriptor, descriptor],
    });
    const stopRelaying = relaySignals(child, (signal) => {
      stoppedBy = signal;
    });
    const [exitCode] = await once(child, "exit")
      .finally(stopRelaying)
      .catch((error: unknown) => {
        const cause = codeOf(error) === "ENOENT" ? "it was not found" : codeOf(error);
        throw new RepobriefError(
          "invalid_request",
          `${program} cannot be run: ${cause}.`,
          "Give the command after --, as in `repobrief fix -- npm test`.",
        );
      });
    return { ...(await readOutput(createReadStream(file))), exitCode, command: [program, ...args].join(" ") };
  } finally {
    closeSync(descriptor);
    rmSync(folder, { recursive: true, force: true });
    if (stoppedBy) process.kill(process.pid, stoppedBy);
  }
}

/** Relays the signals that would end this process to the child's group. A second signal kills the group. */
function relaySignals({ pid }: ChildProcess, onSignal: (signal: NodeJS.Signals) => void): () => void {
  let isFirst = true;
  const relay = (signal: NodeJS.Signals): void => {
    onSignal(signal);
    try {
      if (pid !== undefined) process.kill(-pid, isFirst ? signal : "SIGKILL");
    } catch (error) {
      // The group has just ended.
      if (codeOf(error) !== "ESRCH") throw error;
    }
    isFirst = false;
  };
  const signals = HAS_GROUPS ? STOP_SIGNALS : [];
  for (const signal of signals) process.on(signal, relay);
  return () => {
    for (const signal of signals) process.off(signal, relay);
  };
}
