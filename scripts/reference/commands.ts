import type { Command } from "commander";
import { declareProgram } from "../../src/cli/program.js";
import { code, codeList, type Row, SharedRows, sentence, table } from "./markdown.js";

const HEADER = ["Flag", "Meaning"];

function flagRows(command: Command): Row[] {
  return command.options.map(({ flags, description }) => [code(flags), sentence(description)]);
}

function argumentRows(command: Command): Row[] {
  return command.registeredArguments.map((argument) => {
    const values = argument.argChoices ? ` Values: ${codeList(argument.argChoices)}.` : "";
    const fallback = argument.defaultValue ? ` The default is ${code(argument.defaultValue)}.` : "";
    return [code(argument.name()), sentence(argument.description) + values + fallback];
  });
}

export function commandSections(): string[] {
  const program = declareProgram(process);
  const shared = new SharedRows(program.commands.map(flagRows));
  const summaries = program.commands.map((command) => [
    `[${code(command.name())}](#${command.name()})`,
    sentence(command.summary() || command.description()),
  ]);
  return [
    "## Commands",
    table(["Command", "Purpose"], summaries),
    "Results go to stdout, and progress, totals and warnings go to stderr. The exit code is 0 on success, 1 on failure and 2 on misuse, except for `grep`.",
    'With `--json`, a command prints the [library\'s reply](library.md), or `{"error": {"code", "message", "hint"}}`.',
    "### Global flags",
    table(HEADER, flagRows(program)),
    "### Shared flags",
    "Each command below says which of these it takes.",
    table(HEADER, shared.rows),
    ...program.commands.flatMap((command) => [
      `### ${command.name()}`,
      code(`repobrief ${command.name()} ${command.usage()}`),
      sentence(command.description()),
      ...shared.describe(
        ["Argument or flag", "Meaning"],
        [...argumentRows(command), ...flagRows(command)],
        "[Shared flags](#shared-flags)",
      ),
    ]),
  ];
}
