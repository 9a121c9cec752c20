import type { Command } from "commander";
import type { CallOptions } from "../core/run.js";
import type { CommandService } from "../daemon/command-service.js";
import type { PackPart } from "../pack/split.js";
import type { WorkspaceLocation } from "../service/locate-workspace.js";
import type { Streams, Terminal } from "./terminal.js";

/** Everything that a command needs to run. */
export interface Invocation {
  service: CommandService;
  workspace: string;
  within?: WorkspaceLocation["within"];
  /** The options for service calls. `cwd` is set when the command runs in a subfolder of the workspace. */
  call: CallOptions;
  streams: Streams;
  /** For messages that a command must show before it ends. */
  terminal: Terminal;
}

/** What a command returns to be printed. */
export interface Outcome {
  /** The service's reply, for `--json`. */
  reply: unknown;
  text: string;
  /** Set when `text` is to be written as several files. */
  parts?: readonly PackPart[];
  /**
   * A list of what `text` contains. It is not always shown, because a program that reads both streams would get it
   * twice.
   */
  contents?: readonly string[];
  summary: readonly string[];
  warnings: readonly string[];
  /** The default is 0. */
  exitCode?: number;
}

export interface CommandDefinition {
  /** The exit code for a failure other than misuse. The default is 1. */
  failureCode?: number;
  /** Adds the command, with its arguments and flags, to the program. */
  declare(program: Command): Command;
  /** Returns undefined if the command has printed its output itself. */
  run(invocation: Invocation, command: Command): Promise<Outcome | undefined>;
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}\n`).join("")}`;
}
