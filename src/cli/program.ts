import { resolve } from "node:path";
import { Command, CommanderError } from "commander";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageManifest } from "../core/package-files.js";
import type { Absence } from "../daemon/client.js";
import { commandService } from "../daemon/command-service.js";
import { describeLimit, locateWorkspace, type WorkspaceLocation } from "../service/locate-workspace.js";
import { type CommandDefinition, examples, type Invocation } from "./command.js";
import { commandNameIn } from "./command-name.js";
import { fix, implement, issue, review } from "./commands/briefs.js";
import { changes } from "./commands/changes.js";
import { completions } from "./commands/completions.js";
import { grep } from "./commands/grep.js";
import { issues } from "./commands/issues.js";
import { map } from "./commands/map.js";
import { mcp } from "./commands/mcp.js";
import { pack } from "./commands/pack.js";
import { refs } from "./commands/refs.js";
import { search } from "./commands/search.js";
import { selections } from "./commands/selections.js";
import { serve } from "./commands/serve.js";
import { setup } from "./commands/setup.js";
import { show } from "./commands/show.js";
import { status } from "./commands/status.js";
import { stop } from "./commands/stop.js";
import { team } from "./commands/team.js";
import { trace } from "./commands/trace.js";
import { tree } from "./commands/tree.js";
import { clear, index, init } from "./commands/upkeep.js";
import { type Destination, deliver } from "./deliver.js";
import { deliverParts } from "./deliver-parts.js";
import { addRemoteFlag, remoteLocation } from "./remote.js";
import { type Streams, Terminal } from "./terminal.js";

interface GlobalFlags {
  directory?: string;
  json?: boolean;
  quiet?: boolean;
}

const COMMANDS: Record<string, CommandDefinition> = {
  pack,
  implement,
  review,
  fix,
  issue,
  search,
  grep,
  tree,
  map,
  refs,
  show,
  trace,
  changes,
  mcp,
  serve,
  setup,
  team,
  selections,
  issues,
  index,
  status,
  stop,
  clear,
  init,
  completions,
};
export const FAILURE = 1;
const MISUSE = 2;

/** The service's errors name request fields. This maps them to what the user typed, where that is not `--field`. */
const FLAG_NAMES: Record<string, string> = {
  maxTokens: "--budget",
  tokenBudget: "--budget",
  fileTypes: "--type",
  directories: "--dir",
  maxFiles: "--max-files",
  excludePatterns: "--exclude",
  mapPatterns: "--map",
  chunkTypes: "--kind",
  openFiles: "--open",
  repos: "--repo",
  target: "The target",
  targets: "The targets",
  outputFile: "--output",
  path: "--why",
  files: "A path",
  issue: "The issue",
  repository: "The repository",
  base: "The base",
  name: "The name",
  taskFile: "The task file",
  issueFile: "The issue",
  from: "FROM",
  to: "TO",
};

/**
 * Declares every command, or to save time `only` the named command. `act` is called with the command that the line
 * names.
 */
export function declareProgram(
  streams: Streams,
  act?: (definition: CommandDefinition, command: Command) => Promise<void>,
  only?: string,
): Command {
  const { version, description } = packageManifest();
  const program = new Command("repobrief")
    .description(description)
    .option("-C, --directory <dir>", "the workspace (default: the repository around the current folder)")
    .option("--json", "print the full reply as JSON")
    .option("-q, --quiet", "show no progress or summary")
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => streams.stdout.write(text),
      writeErr: (text) => streams.stderr.write(text),
    })
    .showHelpAfterError("hint: Add --help to see the usage.")
    .addHelpText(
      "after",
      examples('repobrief pack --task "retry failed uploads" --budget 16k', "repobrief pack --help"),
    )
    .exitOverride();
  // `completions` needs all the other commands to be declared.
  const named = Object.entries(COMMANDS).filter(([name]) => name === only && name !== "completions");
  for (const [, definition] of named.length > 0 ? named : Object.entries(COMMANDS)) {
    const command = definition.declare(program);
    addRemoteFlag(command);
    command.action(() => act?.(definition, command));
  }
  return program;
}

interface RunOptions {
  /** Called with the command before it runs. */
  onStart?(command: CommandDefinition): void;
  /** Why the resident process has not answered, if it has been asked. */
  absence?: Absence;
}

/** Runs one command line in this process, and returns its exit code. */
export async function runCli(
  args: readonly string[],
  streams: Streams,
  { onStart, absence }: RunOptions = {},
): Promise<number> {
  let exitCode = 0;
  const act = async (definition: CommandDefinition, command: Command): Promise<void> => {
    onStart?.(definition);
    const flags = program.opts<GlobalFlags>();
    const terminal = new Terminal(streams, flags.quiet ?? false);
    const { workspace, cwd, within } =
      (await remoteLocation(command, terminal)) ?? (await locationOf(flags, "."));
    const service = commandService(workspace, { absence, warn: (message) => terminal.warning(message) });
    const call = { cwd, onProgress: terminal.progress.bind(terminal) };
    exitCode = await execute(definition, command, { service, workspace, within, call, streams, terminal })
      .finally(service.close)
      .catch((error: unknown) => report(error, flags, streams, definition.failureCode));
  };
  const program = declareProgram(streams, act, commandNameIn(args));
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    return report(error, program.opts(), streams);
  }
}

/** Finds the workspace. `-C` names it exactly, and otherwise it is found from `folder`, where the command was typed. */
export async function locationOf({ directory }: GlobalFlags, folder: string): Promise<WorkspaceLocation> {
  if (directory === undefined) return locateWorkspace(folder);
  return { workspace: folder === "." ? directory : resolve(folder, directory) };
}

/** Runs a parsed command and shows its outcome. */
export async function execute(
  definition: CommandDefinition,
  command: Command,
  invocation: Invocation,
): Promise<number> {
  const { streams, terminal, workspace, within } = invocation;
  const flags = command.optsWithGlobals<GlobalFlags & Destination>();
  const outcome = await definition.run(invocation, command).finally(() => terminal.clearProgress());
  if (!outcome) return 0;
  const text = flags.json ? `${JSON.stringify(outcome.reply, null, 2)}\n` : outcome.text;
  // Only with a nested settings file might the user wrongly think that the whole repository was searched.
  const limit =
    within?.reason === "settings" ? [`The workspace is ${workspace}, ${describeLimit(within)}.`] : [];
  const parts = flags.json ? undefined : outcome.parts;
  const isElsewhere = parts || flags.copy || (flags.output ?? "-") !== "-";
  const contents = streams.stderr.isTTY || isElsewhere ? (outcome.contents ?? []) : [];
  terminal.summary([
    ...limit,
    ...contents,
    ...outcome.summary,
    ...(await (parts ? deliverParts(parts, flags, streams.stdout) : deliver(text, flags, streams.stdout))),
  ]);
  for (const warning of outcome.warnings) terminal.warning(warning);
  return outcome.exitCode ?? 0;
}

export function report(error: unknown, flags: GlobalFlags, streams: Streams, failureCode = FAILURE): number {
  const printJson = (code: string, message: string, hint: string): void => {
    if (flags.json) streams.stdout.write(`${JSON.stringify({ error: { code, message, hint } }, null, 2)}\n`);
  };
  if (error instanceof CommanderError) {
    // Commander has already printed the message.
    if (error.exitCode !== 0)
      printJson("invalid_request", error.message.replace(/^error: /, ""), "Add --help to see the usage.");
    return error.exitCode === 0 ? 0 : MISUSE;
  }
  const unexpected = {
    code: "internal_error",
    hint: "This is a bug in repobrief. REPOBRIEF_DEBUG=1 shows where it is.",
  };
  const { code, hint } = error instanceof RepobriefError ? error : unexpected;
  const isMisuse = code === "invalid_request";
  const message = messageOf(error).replace(
    /^\w+(?=: expected)/,
    (field) => FLAG_NAMES[field] ?? `--${field}`,
  );
  printJson(code, message, hint);
  new Terminal(streams, false).error(message, hint);
  if (streams.env.REPOBRIEF_DEBUG && error instanceof Error) streams.stderr.write(`${error.stack}\n`);
  return isMisuse ? MISUSE : failureCode;
}
