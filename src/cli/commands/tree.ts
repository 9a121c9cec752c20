import type { Command } from "commander";
import { sum } from "../../core/collections.js";
import type { Request } from "../../service/requests.js";
import { formatBytes, plural, printablePath } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import {
  addRuleFlags,
  addSelectionFlags,
  FLAGS,
  ruleRequest,
  type SelectionFlags,
  selectionRequest,
} from "../flags.js";
import { describeGaps } from "../summaries.js";

type TreeFlags = SelectionFlags &
  Pick<Request<"fileMap">, "depth" | "tokens" | "model" | "tokenizer"> & { why?: string };

export const tree: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("tree")
      .summary("list the files that repobrief sees")
      .description("Print the file map: the files that the ignore rules allow.")
      .argument("[paths...]", "files, folders or globs")
      .option("--depth <levels>", "list this many levels, and count the files below them")
      .option("--tokens", "count the tokens of each file and folder")
      .addOption(FLAGS.model())
      .addOption(FLAGS.tokenizer())
      .option("--why <path>", "say whether a path is included, and name the rule that decides");
    return addRuleFlags(addSelectionFlags(command)).addHelpText(
      "after",
      examples("repobrief tree --depth 2 --tokens", "repobrief tree --why dist/index.js"),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<TreeFlags>();
    const { depth, tokens, model, tokenizer, why, ref } = flags;
    if (why !== undefined) {
      const reply = await service.explainPath(workspace, { ...ruleRequest(flags), path: why, ref }, call);
      return {
        reply,
        text: `${printablePath(reply.path || ".")}: ${printablePath(reply.reason)}\n`,
        summary: [],
        warnings: reply.warnings,
      };
    }
    const request = { ...selectionRequest(command.args, flags), depth, tokens, model, tokenizer };
    const reply = await service.getFileMap(workspace, request, call);
    const counted = sum(reply.structure, (node) => node.tokens ?? 0);
    const totals = [
      plural(reply.totalFiles, "file"),
      formatBytes(reply.sizeBytes),
      ...(tokens ? [plural(counted, "token")] : []),
    ];
    const summary = [`${totals.join(", ")}.`, ...describeGaps(reply.skipped)];
    return { reply, text: reply.text, summary, warnings: reply.warnings };
  },
};
