import { type Command, InvalidArgumentError, Option } from "commander";
import { PHASE_NAMES, RETRIEVER_NAMES } from "../config/names.js";
import { type Choice, MODES, parseChoice } from "../core/choices.js";
import type { Request } from "../service/requests.js";
import { TOKENIZER_NAMES } from "../tokens/names.js";

export interface RuleFlags {
  gitignore: boolean;
  aiignore: boolean;
  unignore?: string[];
}

export interface SelectionFlags extends RuleFlags {
  include?: string[];
  exclude?: string[];
  ref?: string;
}

export function repeatable(flags: string, description: string): Option {
  const collect = (value: string, earlier: string[] | undefined): string[] => [...(earlier ?? []), value];
  return new Option(flags, `${description} (repeatable)`).argParser(collect);
}

/** Splits the values of a repeatable flag at commas. The service validates the names. */
export function commaList<Name extends string>(values: readonly string[] | undefined): Name[] | undefined {
  return values?.flatMap((each) => each.trim().split(/\s*,\s*/)) as Name[] | undefined;
}

export function addRuleFlags(command: Command): Command {
  return command
    .optionsGroup("Ignore rules:")
    .addOption(repeatable("--unignore <pattern>", "bring back files that any rule ignores"))
    .option("--no-gitignore", "do not apply git's ignore rules")
    .option("--no-aiignore", "do not apply .aiignore files");
}

export function addSelectionFlags(command: Command): Command {
  return command
    .optionsGroup("Which files:")
    .addOption(
      repeatable(
        "--include <pattern>",
        "apart from named files, use only those that match, in gitignore syntax",
      ),
    )
    .addOption(repeatable("--exclude <pattern>", "leave out the files that match"))
    .option("--ref <rev>", "read a commit, not the working tree");
}

export interface TeamFlags {
  team?: boolean;
  repo?: string[];
}

export function addTeamFlags(command: Command): Command {
  return command
    .optionsGroup("Team index:")
    .option(
      "--team",
      "read all repositories of the team index; your working tree replaces its own copy there",
    )
    .addOption(repeatable("--repo <name>", "read only this repository of the team index"));
}

export function teamRequest({ team, repo }: TeamFlags): { team?: boolean; repos?: string[] } {
  return { team, repos: commaList(repo) };
}

export const FLAGS = {
  budget: (fallback: string): Option =>
    new Option(
      "-b, --budget <tokens>",
      `the token budget: 8000, 8k, none, or a tier: minimal (4k), standard (16k), extended (64k), maximum (128k) (default: ${fallback})`,
    ),
  open: (): Option =>
    repeatable("--open <file[:line]>", "a file that you have open, which then ranks higher"),
  set: (): Option =>
    new Option(
      "--set <path=mode>",
      `treat a file or folder as ${MODES.join(", ")}; the most specific path wins (repeatable)`,
    ).argParser((text: string, earlier: Choice[] = []): Choice[] => {
      const choice = parseChoice(text);
      if (choice) return [...earlier, choice];
      throw new InvalidArgumentError(`Write a path, =, and one of ${MODES.join(", ")}, as in src/api=map.`);
    }),
  phase: (): Option =>
    new Option("--phase <name>", `add the context for a step of planning: ${PHASE_NAMES.join(", ")}`),
  retrievers: (): Option =>
    repeatable("--retrievers <list>", `use only these retrievers: ${RETRIEVER_NAMES.join(", ")}`),
  rerank: (): Option =>
    new Option("--rerank", "reorder the best matches with a reranking model, which takes a few seconds"),
  model: (): Option =>
    new Option(
      "--model <name>",
      "count tokens for claude, gemini or gpt (default), or for a model by its name",
    ),
  tokenizer: (): Option =>
    new Option("--tokenizer <name>", `count tokens with one of ${TOKENIZER_NAMES.join(", ")}`),
  secrets: (): Option =>
    new Option("--secrets <mode>", "on a possible secret: redact (default), warn or fail"),
};

type Passed = Pick<
  Request<"context">,
  "task" | "format" | "model" | "tokenizer" | "secrets" | "lineNumbers" | "explain" | "conventions"
>;

export interface OutputFlags extends Passed {
  budget?: string;
  output?: string;
  json?: boolean;
}

/** Adds the flags of every command that makes a prompt. */
export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("-f, --format <name>", "xml (default), markdown or plain")
    .option("-o, --output <file>", "write to a file, not to stdout")
    .option("--force", "let -o replace a file that is not an earlier pack")
    .option("--copy", "copy to the clipboard, not to stdout")
    .option("--line-numbers", "number each line of source")
    .addOption(FLAGS.model())
    .addOption(FLAGS.tokenizer())
    .addOption(FLAGS.secrets())
    .option("--explain", "say why each file is there, and which signals counted most");
}

export function outputRequest(
  flags: OutputFlags,
): Passed & { symbols: boolean; maxTokens?: string; outputFile?: string } {
  const { task, format, model, tokenizer, secrets, lineNumbers, explain, conventions, budget, output } =
    flags;
  return {
    task,
    format,
    model,
    tokenizer,
    secrets,
    lineNumbers,
    explain,
    conventions,
    // Only the JSON shows the code map.
    symbols: flags.json ?? false,
    maxTokens: budget,
    outputFile: output,
  };
}

/** A `--no-` flag that is not given leaves the choice to the settings. */
export function ruleRequest(flags: RuleFlags): {
  useGitignore?: boolean;
  useAiIgnore?: boolean;
  unignore?: string[];
} {
  return {
    useGitignore: flags.gitignore && undefined,
    useAiIgnore: flags.aiignore && undefined,
    unignore: flags.unignore,
  };
}

export function selectionRequest(
  files: readonly string[],
  flags: SelectionFlags,
): ReturnType<typeof ruleRequest> & {
  files: readonly string[];
  include?: string[];
  excludePatterns?: string[];
  ref?: string;
} {
  return {
    ...ruleRequest(flags),
    files,
    include: flags.include,
    excludePatterns: flags.exclude,
    ref: flags.ref,
  };
}
