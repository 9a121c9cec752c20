import type { Command } from "commander";
import { FORMAT_NAMES, PHASE_NAMES, RETRIEVER_NAMES } from "../../config/names.js";
import { CHUNK_TYPES } from "../../core/outline.js";
import { SECRET_MODES } from "../../secrets/guard.js";
import { MODEL_FAMILIES, TOKENIZER_NAMES } from "../../tokens/names.js";

export interface Flag {
  /** The flag's spellings, with their dashes. */
  names: string[];
  summary: string;
  /** Undefined for a switch. Empty for a flag that takes any text, for which a shell offers paths. */
  values: readonly string[] | undefined;
}

export interface CommandWords {
  name: string;
  summary: string;
  flags: Flag[];
  /** The choices for the command's first argument. It is empty if any text is allowed. */
  actions: readonly string[];
}

/** The service validates these values, so commander does not know them. */
const VALUES: Readonly<Record<string, readonly string[]>> = {
  "--budget": ["minimal", "standard", "extended", "maximum", "none"],
  "--format": FORMAT_NAMES,
  "--kind": CHUNK_TYPES,
  "--model": MODEL_FAMILIES,
  "--phase": PHASE_NAMES,
  "--retrievers": RETRIEVER_NAMES,
  "--secrets": SECRET_MODES,
  "--tokenizer": TOKENIZER_NAMES,
};

/**
 * Lists the words of every command. The first entry is the program itself, which has no name and whose actions are the
 * commands.
 */
export function wordsOf(program: Command): [CommandWords, ...CommandWords[]] {
  const help = program.createHelp();
  const flagsOf = (command: Command): Flag[] =>
    [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)].map(
      ({ short, long = "", required, description }) => ({
        names: short ? [short, long] : [long],
        summary: description,
        values: required ? (VALUES[long] ?? []) : undefined,
      }),
    );
  const commands = program.commands.map((command) => ({
    name: command.name(),
    summary: help.subcommandDescription(command),
    flags: flagsOf(command),
    actions: command.registeredArguments[0]?.argChoices ?? [],
  }));
  return [
    { name: "", summary: "", flags: flagsOf(program), actions: commands.map(({ name }) => name) },
    ...commands,
  ];
}
