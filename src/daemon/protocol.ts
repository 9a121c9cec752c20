import type { Socket } from "node:net";
import type { Progress } from "../core/run.js";
import type { Failure } from "../core/thread.js";
import type { Call } from "../service/callable.js";
import type { Handover } from "../service/scheduling/start-resident.js";
import type { Setup } from "./setup.js";

// A connection carries one request and its messages, each as a line of JSON.
// Only `ping` and `stop` must work between different builds.

/** A command as it was typed, with the facts about the terminal that it needs. */
export interface CommandLine {
  args: readonly string[];
  cwd: string;
  stderr: { isTTY: boolean; columns?: number };
  env: Record<string, string | undefined>;
}

export type Write = [stream: "stdout" | "stderr", text: string];

/** The result of a command comes in one piece, so that a client that loses the connection has printed none of it. */
export interface CommandResult {
  writes: Write[];
  exitCode: number;
  /** The exit code if the output cannot be written. */
  failureCode: number;
}

/** A call of an MCP tool. It runs in the process that holds the index, so that only its text is transferred. */
export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
  /** The folder that the input names, already checked against the allowed roots. */
  workspace: string;
  /** The folder that paths are relative to, if it is below the workspace's root. */
  cwd?: string;
  /** The name by which the client has introduced itself. */
  client?: string;
  /** The model whose tokenizer is used. It overrides the guess from the client's name. */
  model?: string;
}

export interface ToolReply {
  texts: string[];
  isError: boolean;
}

/** The reply to `command` is a `CommandResult`, or null when the command must run in the client's own process. */
export type Work =
  | { type: "command"; line: CommandLine }
  | { type: "call"; call: Call }
  | { type: "tool"; call: ToolCall }
  | { type: "handover"; handover: Handover };

export type Request = (Work & { setup: Setup }) | { type: "ping" } | { type: "stop" };

/** A message that is sent while work is still in progress. */
export interface Update {
  progress?: Progress;
  /** Progress that a command has already formatted for the terminal. */
  stderr?: string;
}

/** An empty message is a heartbeat. */
export interface Message extends Update {
  reply?: unknown;
  failure?: Failure;
  /** `retired` means that the process is ending, so the client can start one with its own setup. */
  refusal?: "retired" | "refused";
}

export const HEARTBEAT_MS = 200;

export function send(socket: Socket, value: Request | Message): void {
  if (socket.writable) socket.write(`${JSON.stringify(value)}\n`);
}

/** Reads lines of JSON from a socket. An unfinished line is dropped, and invalid JSON ends the connection. */
export function receive<T>(socket: Socket, onValue: (value: T) => void): void {
  let pending = "";
  socket.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const line of lines) {
      let value: T;
      try {
        value = JSON.parse(line) ?? {};
      } catch (error) {
        return void socket.destroy(error as Error);
      }
      onValue(value);
    }
  });
  socket.setEncoding("utf8");
}
