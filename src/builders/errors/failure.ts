import { getOrCreate } from "../../core/collections.js";
import { plainOutput } from "../../text/terminal-output.js";
import { GAP, leading } from "../../text/truncation.js";
import { formatNumber } from "../../text/wording.js";
import type { FileFinder } from "../file-finder.js";
import { type PlacedError, parseErrors } from "./parse.js";
import type { Frame } from "./reader.js";

/** One run of a compiler, a linter or tests. */
export interface ValidationOutput {
  /** What the tool wrote to stdout and stderr, coloured or not. */
  output: string;
  /** Null if a signal ended the tool, and absent if unknown. */
  exitCode?: number | null;
  command?: string;
}

export interface ValidationError extends Omit<PlacedError, "frames">, Partial<Frame> {
  /** Whether `file` is in the workspace, in which case it is a path from the root. */
  inWorkspace: boolean;
  /** The error's other places in the workspace: callers, or places that the tool points at. */
  trace: Frame[];
}

export interface Failure {
  /** This is `unknown` if there is no exit code and no error was recognised. */
  status: "failed" | "passed" | "unknown";
  /** The errors, followed by the warnings. */
  errors: ValidationError[];
  warnings: string[];
}

/** A longer output than this many characters loses its middle. */
const MAX_OUTPUT = 4_000_000;

export function readableOutput(output: string, warn: (message: string) => void): string {
  if (output.length <= MAX_OUTPUT) return plainOutput(output);
  warn(
    `The output is long, so ${formatNumber(output.length - MAX_OUTPUT)} characters from its middle were not read.`,
  );
  return plainOutput(`${leading(output, MAX_OUTPUT / 2)}\n${GAP}\n${output.slice(-MAX_OUTPUT / 2)}`);
}

/** Parses the errors in an output from `readableOutput`, and locates their files in the workspace. */
export function analyseOutput({ output, exitCode }: ValidationOutput, finder: FileFinder): Failure {
  const paths = new Map<string, string | undefined>();
  const located = parseErrors(output).map(({ frames, ...error }): ValidationError => {
    const own = new Map<string, Frame>();
    for (const frame of frames) {
      const file = getOrCreate(paths, frame.file, () => finder.find(frame.file));
      if (file !== undefined) getOrCreate(own, `${frame.line} ${file}`, () => ({ ...frame, file }));
    }
    const [first, ...trace] = own.values();
    return { ...error, ...(first ?? frames[0]), inWorkspace: first !== undefined, trace };
  });
  const errors = located.sort((a, b) => Number(a.severity === "warning") - Number(b.severity === "warning"));
  const hasErrors = errors[0]?.severity === "error";
  const status = exitCode === 0 ? "passed" : exitCode !== undefined || hasErrors ? "failed" : "unknown";
  const isUnexplained = status !== "passed" && !hasErrors;
  return {
    status,
    errors,
    warnings: isUnexplained ? ["No error in the output was understood, so it is passed on as it is."] : [],
  };
}

export function describeStatus({ status }: Failure, { command, exitCode }: ValidationOutput): string {
  const subject = command ? `\`${command}\`` : "The command";
  if (status === "passed") return `${subject} passed.`;
  if (status === "unknown")
    return `Whether ${command ? subject : "the command"} failed is not known. Read its output.`;
  return `${subject} ${exitCode === null ? "was ended by a signal" : `failed${exitCode ? ` with exit code ${exitCode}` : ""}`}.`;
}

/** The lines of each file that the errors point at, in the order of the errors. */
export function linesAtFault(errors: readonly ValidationError[]): Map<string, number[]> {
  const own = errors.filter(({ inWorkspace }) => inWorkspace);
  const lines = new Map<string, number[]>();
  for (const { file = "", line } of [...own, ...own.flatMap(({ trace }) => trace)])
    getOrCreate(lines, file, () => []).push(...(line ? [line] : []));
  return lines;
}
