import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { resolveFolder, targetInside } from "../../config/real-path.js";
import { RepobriefError } from "../../core/errors.js";
import type { Request } from "../../service/requests.js";
import { formatNumber, plural } from "../../text/wording.js";
import { type CommandDefinition, examples, type Invocation, type Outcome } from "../command.js";
import { checkDestination } from "../deliver.js";
import {
  addOutputFlags,
  addRuleFlags,
  FLAGS,
  type OutputFlags,
  outputRequest,
  type RuleFlags,
  repeatable,
  ruleRequest,
} from "../flags.js";
import { readInput, readTask } from "../input.js";
import { packOutcome } from "../summaries.js";

interface BriefFlags
  extends OutputFlags,
    RuleFlags,
    Pick<Request<"implement">, "phase" | "include" | "rerank"> {
  exclude?: string[];
  open?: string[];
  commit?: string;
  staged?: boolean;
}

/** Adds the flags that all four briefs share, and the examples. */
function addBriefFlags(
  command: Command,
  { task, hasConventions }: { task: string; hasConventions: boolean },
  ...lines: string[]
): Command {
  command
    .option("-t, --task <text>", task)
    .addOption(FLAGS.budget("32k"))
    .option(
      hasConventions ? "--no-conventions" : "--conventions",
      `${hasConventions ? "leave out" : "add"} AGENTS.md, CONTRIBUTING.md and the like`,
    );
  return addRuleFlags(addOutputFlags(command)).addHelpText("after", examples(...lines));
}

function addRetrievalFlags(command: Command): Command {
  return command
    .addOption(repeatable("--include <pattern>", "search only the files that match, in gitignore syntax"))
    .addOption(repeatable("--exclude <pattern>", "leave out the files that match"))
    .addOption(FLAGS.open())
    .addOption(FLAGS.phase())
    .addOption(FLAGS.rerank());
}

async function requestOf(
  command: Command,
  invocation: Invocation,
): Promise<Request<"implement"> & Request<"review">> {
  const flags = command.optsWithGlobals<BriefFlags>();
  const { phase, include, rerank, exclude, open, commit, staged } = flags;
  const task = flags.task === "-" ? await readTask(invocation) : flags.task;
  // Each command has only some of these flags, and its request refuses the others, so unset flags are dropped.
  const own = Object.entries({
    phase,
    include,
    rerank,
    excludePatterns: exclude,
    openFiles: open,
    commit,
    staged,
  });
  return {
    ...ruleRequest(flags),
    ...outputRequest(flags),
    ...Object.fromEntries(own.filter(([, value]) => value !== undefined)),
    task,
  };
}

/**
 * Reads stdin or a file outside the workspace, which the service may not read. Returns undefined for a workspace file.
 */
async function textFromOutside(
  file: string,
  invocation: Invocation,
  name: string,
): Promise<string | undefined> {
  const root = resolveFolder(invocation.workspace);
  const absolute = resolve(invocation.call.cwd ?? root, file);
  if (file !== "-" && targetInside(root, absolute) !== undefined) return undefined;
  return readInput(file === "-" ? file : absolute, invocation, name);
}

export const implement: CommandDefinition = {
  declare: (program) =>
    addBriefFlags(
      addRetrievalFlags(
        program
          .command("implement")
          .summary("the context for implementing a task")
          .description(
            "Pack a task with its code, the project's conventions, the branch and the last commits.",
          )
          .argument("[task-file]", "the file that says what to do; - reads it from stdin"),
      ),
      { task: "the task, or an addition to the task file", hasConventions: true },
      "repobrief implement tasks/retry-uploads.md --copy",
      'repobrief implement --task "retry failed uploads"',
    ),

  async run(invocation, command): Promise<Outcome> {
    const { service, workspace, call, streams } = invocation;
    const request = await requestOf(command, invocation);
    const [file = request.task === undefined && !streams.stdin.isTTY ? "-" : undefined] = command.args;
    const text = file && (await textFromOutside(file, invocation, "implement"));
    const source = text ? { task: [text, request.task].filter(Boolean).join("\n\n") } : { taskFile: file };
    return packOutcome(await service.buildImplementation(workspace, { ...request, ...source }, call));
  },
};

export const review: CommandDefinition = {
  declare: (program) =>
    addBriefFlags(
      program
        .command("review")
        .summary("the context for reviewing a change")
        .description(
          "Pack a diff with the functions around it, their callers and tests, and what may have been forgotten. By default the diff is of this branch and its uncommitted work.",
        )
        .argument("[base]", "the branch to compare with (default: the nearest main branch), or a range A..B")
        .option("--commit <rev>", "review one commit")
        .option("--staged", "review what is staged"),
      { task: "what to look for; it ends the prompt", hasConventions: true },
      "repobrief review --copy",
      "repobrief review v1.0.0..main --budget 64k",
      'repobrief review --staged --task "check the error handling"',
    ),

  async run(invocation, command): Promise<Outcome> {
    const { service, workspace, call } = invocation;
    const reply = await service.buildReview(
      workspace,
      { ...(await requestOf(command, invocation)), base: command.args[0] },
      call,
    );
    const { description, stats } = reply.details;
    return packOutcome(
      reply,
      `${description}: ${plural(stats.files, "file")}, +${formatNumber(stats.additions)} -${formatNumber(stats.deletions)}.`,
    );
  },
};

export const fix: CommandDefinition = {
  declare: (program) =>
    addBriefFlags(
      program
        .command("fix")
        .summary("the context for fixing a failed build, check or test")
        .description(
          "Run a command, or read its output from stdin, and pack its errors with their source and the definitions that they name.",
        )
        .usage("[options] [-- command...]")
        .argument("[command...]", "what to run, in the current folder or that of -C")
        .option("--no-line-numbers", "do not number the lines of source"),
      { task: "more about the failure; its code is retrieved too", hasConventions: false },
      "repobrief fix -- npm test",
      "cargo build 2>&1 | repobrief fix --copy",
    ),

  async run(invocation, command): Promise<Outcome> {
    const { service, workspace, call, streams, terminal } = invocation;
    const { readOutput, runCheck } = await import("../check-output.js");
    const hint =
      "Run `repobrief fix -- COMMAND`, or pipe in both its outputs: `COMMAND 2>&1 | repobrief fix`.";
    const [isPiped, request] = [command.args.length === 0, await requestOf(command, invocation)];
    // The flags are validated first, so that a mistake does not show only after a long run.
    (await import("../../service/requests.js")).parseRequest("fix", { ...request, output: "" });
    checkDestination(command.opts());
    if (!isPiped) terminal.summary([`Running ${command.args.join(" ")}`]);
    else if (streams.stdin.isTTY)
      throw new RepobriefError("invalid_request", "There is no command to run.", hint);
    const { warnings, ...checked } = isPiped
      ? await readOutput(streams.stdin)
      : await runCheck(command.args, call.cwd ?? resolveFolder(workspace));
    if (isPiped && checked.output.trim() === "")
      throw new RepobriefError("invalid_request", "There is no output to read.", hint);
    const reply = await service.buildFix(workspace, { ...request, ...checked }, call);
    reply.metadata.warnings.unshift(...warnings);
    const { status, errors } = reply.details;
    const verdict = { passed: "It passed", failed: "It failed", unknown: "Whether it failed is not known" }[
      status
    ];
    return packOutcome(reply, `${verdict}; ${plural(errors.length, "problem")} understood.`);
  },
};

export const issue: CommandDefinition = {
  declare: (program) =>
    addBriefFlags(
      addRetrievalFlags(
        program
          .command("issue")
          .summary("the context for working on an issue")
          .description(
            "Pack a GitHub issue with its code and the last commits. For a private repository, set GH_TOKEN.",
          )
          .argument(
            "<issue>",
            "the issue's number or URL, or a file of JSON or text; - reads the file from stdin",
          ),
      ),
      { task: "what to do about the issue", hasConventions: false },
      "repobrief issue 123",
      "gh issue view 123 --json number,title,body,comments | repobrief issue -",
    ),

  async run(invocation, command): Promise<Outcome> {
    const { service, workspace, call } = invocation;
    const [name = ""] = command.args;
    const isFile =
      !/^(#?\d+$|https?:\/\/)/.test(name) &&
      (!/#\d+$/.test(name) || existsSync(resolve(call.cwd ?? workspace, name)));
    const text = isFile ? await textFromOutside(name, invocation, "issue -") : undefined;
    const { issueInFile } = await import("../../text/issue-file.js");
    const source = text
      ? { issue: issueInFile(text, name === "-" ? "stdin" : name) as Record<string, unknown> }
      : isFile
        ? { issueFile: name }
        : { issue: name };
    return packOutcome(
      await service.buildIssue(workspace, { ...(await requestOf(command, invocation)), ...source }, call),
    );
  },
};
