import { once } from "node:events";
import { closeSync, createReadStream, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf, RepobriefError } from "../core/errors.js";
import { decodeText } from "../text/decode.js";
import { formatNumber } from "../text/wording.js";
import type { Streams } from "./terminal.js";

export interface CheckOutput {
  output: string;
  exitCode?: number | null;
  command?: string;
  warnings: string[];
}

/** Of an output's start, and again of its end. */
const KEPT_BYTES = 1_900_000;

/** Reads to the end, however long that is, so that the writer is not cut off. */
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
  const bytes = Buffer.concat([...head, Buffer.from(dropped > 0 ? "\n...\n" : ""), ...tail]);
  // A stray byte does not make a tool's output binary, or of another encoding. PowerShell writes UTF-16.
  const output =
    (bytes[0] === 0xff || bytes[0] === 0xfe || bytes[1] === 0 ? decodeText(bytes)?.text : undefined) ??
    bytes.toString();
  return {
    output,
    warnings:
      dropped > 0
        ? [`The output is long, so ${formatNumber(dropped)} bytes from its middle were not read.`]
        : [],
  };
}

/** One argument is a line for the shell. Both outputs go to one file, which keeps their order. */
export async function runCheck(
  [program = "", ...args]: readonly string[],
  cwd: string,
): Promise<CheckOutput> {
  const folder = mkdtempSync(join(tmpdir(), "repobrief-fix-"));
  const file = join(folder, "output");
  const descriptor = openSync(file, "a");
  try {
    const shell = args.length === 0 && /[\s|&;<>]/.test(program);
    // On Windows, npm and its kin are scripts, which Node starts only through a shell and without quoting.
    const { spawn } = (await import("cross-spawn")).default;
    const child = spawn(program, args, { cwd, shell, stdio: ["ignore", descriptor, descriptor] });
    const [exitCode] = await once(child, "exit").catch((error: unknown) => {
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
  }
}
