import { Readable } from "node:stream";
import type { Command } from "commander";
import { resolveFolder } from "../config/real-path.js";
import { RepobriefError } from "../core/errors.js";
import type { Progress } from "../core/run.js";
import { type CommandService, portable } from "../daemon/command-service.js";
import type { CommandLine, Write } from "../daemon/protocol.js";
import type { RunCommand } from "../daemon/serve-orders.js";
import { callsThrough, perform } from "../service/callable.js";
import type { WorkspaceLocation } from "../service/locate-workspace.js";
import type { CommandDefinition } from "./command.js";
import { commandNameIn, isPortable } from "./command-name.js";
import { declareProgram, execute, FAILURE, locationOf, report } from "./program.js";
import { type Streams, Terminal } from "./terminal.js";

interface ParsedLine extends WorkspaceLocation {
  definition: CommandDefinition;
  command: Command;
}

const NO_INPUT = Readable.from([]);

/** Runs a command in the resident process, and returns what its client should print. */
export const runForClient: RunCommand = async (line, { service: resident, signal, showProgress }) => {
  const writes: Write[] = [];
  const streams = {
    stdin: NO_INPUT,
    stdout: { write: (text: string) => writes.push(["stdout", text]) },
    stderr: { ...line.stderr, write: (text: string) => writes.push(["stderr", text]) },
    env: line.env,
  };
  // A line that does not parse is left to the client, which reports the mistake at its own terminal's width.
  const parsed = await parse(line, streams).catch(() => undefined);
  if (!parsed || needsClient(parsed.command)) return undefined;
  const { definition, command, workspace, cwd, within } = parsed;
  const flags = command.optsWithGlobals();
  const terminal = new Terminal(streams, flags.quiet ?? false);
  const onProgress = (progress: Progress): void => {
    terminal.progress(progress);
    for (const [, text] of writes.splice(0)) showProgress(text);
  };
  // The portable commands make none of the calls that only a local service has.
  const service = callsThrough((call, options) =>
    perform(resident, portable(call), options),
  ) as CommandService;
  const invocation = { service, workspace, within, streams, terminal, call: { cwd, signal, onProgress } };
  const failureCode = definition.failureCode ?? FAILURE;
  const exitCode = await execute(definition, command, invocation).catch((error: unknown) => {
    if (!(error instanceof RepobriefError) || error.code === "service_closed") throw error;
    return report(error, flags, streams, failureCode);
  });
  return { writes, exitCode, failureCode };
};

async function parse({ args, cwd }: CommandLine, streams: Streams): Promise<ParsedLine | undefined> {
  const name = commandNameIn(args);
  if (!isPortable(name) || !cwd) return undefined;
  let parsed: ParsedLine | undefined;
  const act = async (definition: CommandDefinition, command: Command): Promise<void> => {
    const location = await locationOf(command.optsWithGlobals(), cwd);
    parsed = { definition, command, ...location, workspace: resolveFolder(location.workspace) };
  };
  await declareProgram(streams, act, name).parseAsync(args, { from: "user" });
  return parsed;
}

/**
 * Whether the command needs something that only the client has: stdin, the clipboard, its file permissions or git's
 * logins.
 */
function needsClient(command: Command): boolean {
  const { output, split, remote, copy, stdin, task } = command.opts();
  return (
    (output ?? split ?? remote) !== undefined || copy || stdin || task === "-" || command.args.includes("-")
  );
}
