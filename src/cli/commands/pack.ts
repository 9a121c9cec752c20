import type { Command } from "commander";
import type { Choice } from "../../core/choices.js";
import { RepobriefError } from "../../core/errors.js";
import { CHUNK_TYPES } from "../../core/outline.js";
import type { Request } from "../../service/requests.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { checkSplitDestination } from "../deliver-parts.js";
import {
  addOutputFlags,
  addRuleFlags,
  addSelectionFlags,
  addTeamFlags,
  commaList,
  FLAGS,
  type OutputFlags,
  outputRequest,
  repeatable,
  type SelectionFlags,
  selectionRequest,
  type TeamFlags,
  teamRequest,
} from "../flags.js";
import { readPaths, readTask } from "../input.js";
import { packOutcome } from "../summaries.js";

interface PackFlags
  extends SelectionFlags,
    OutputFlags,
    TeamFlags,
    Pick<
      Request<"context">,
      "phase" | "maxFiles" | "selection" | "have" | "fileMap" | "repeatTask" | "comments" | "split"
    > {
  set?: Choice[];
  like?: string[];
  map?: string[];
  kind?: string[];
  open?: string[];
  retrievers?: string[];
  rerank?: boolean;
  stdin?: boolean;
}

export const pack: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("pack")
      .summary("pack the code that a task needs into a prompt")
      .description(
        "Pack code into a prompt that fits a token budget. With a task, the relevant code is found for you, and named paths are pinned. Without one, just the named paths are packed. With neither, a repository that does not fit gets an overview.",
      )
      .argument("[paths...]", "files, folders, globs, or parts: a.ts:10-80, a.ts#Symbol")
      .option("-t, --task <text>", "what the code is for; - reads it from stdin")
      .addOption(FLAGS.budget("32k"))
      .addOption(FLAGS.phase())
      .addOption(
        repeatable(
          "--like <feature>",
          "add an existing feature as an example to follow: a name, a path or a commit",
        ),
      )
      .addOption(FLAGS.retrievers())
      .addOption(FLAGS.rerank());
    addSelectionFlags(command)
      .addOption(repeatable("--map <pattern>", "show the files that match as signatures only"))
      .addOption(repeatable("--have <target>", "leave out code that you have already, written like a path"))
      .addOption(FLAGS.set())
      .option("--selection <name>", "start from a saved selection")
      .addOption(repeatable("--kind <types>", `only chunks of these types: ${CHUNK_TYPES.join(", ")}`))
      .addOption(FLAGS.open())
      .option("--stdin", "read paths from stdin, one per line")
      .option("--max-files <count>", "show at most this many files")
      .option("--conventions", "add AGENTS.md, CONTRIBUTING.md and the like, where they apply");
    addOutputFlags(command)
      .option("--split <tokens>", "write numbered files of at most this many tokens each")
      .option("--no-file-map", "leave out the file map")
      .option("--no-repeat-task", "leave the task out of the prompt")
      .option(
        "--comments <mode>",
        "keep comments (default), cut them to first sentences (short), or drop them",
      );
    return addTeamFlags(addRuleFlags(command)).addHelpText(
      "after",
      examples(
        'repobrief pack --task "retry failed uploads" --budget 16k',
        "repobrief pack src/upload.ts 'src/queue.ts#Queue' --map 'src/**' --copy",
        "git diff --name-only --diff-filter=d | repobrief pack --stdin -f markdown",
      ),
    );
  },

  async run(invocation, command): Promise<Outcome> {
    const { service, workspace, call } = invocation;
    const flags = command.optsWithGlobals<PackFlags>();
    if (flags.stdin && flags.task === "-") {
      const hint = "Give the task or the paths on the command line.";
      throw new RepobriefError(
        "invalid_request",
        "--stdin and --task - cannot both read standard input.",
        hint,
      );
    }
    if (flags.split !== undefined) checkSplitDestination(flags);
    const { phase, maxFiles, rerank, selection, have, fileMap, repeatTask, comments } = flags;
    const request: Request<"context"> = {
      ...selectionRequest([...command.args, ...(flags.stdin ? await readPaths(invocation) : [])], flags),
      ...outputRequest(flags),
      ...teamRequest(flags),
      ...{ phase, maxFiles, rerank, selection, have, fileMap, repeatTask, comments },
      task: flags.task === "-" ? await readTask(invocation) : flags.task,
      split: flags.split,
      like: flags.like,
      mapPatterns: flags.map,
      choices: flags.set,
      chunkTypes: commaList(flags.kind),
      retrievers: commaList(flags.retrievers),
      openFiles: flags.open,
    };
    const reply = await service.generateContext(workspace, request, call);
    return { ...packOutcome(reply), parts: reply.parts };
  },
};
