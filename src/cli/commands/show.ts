import { type Command, Option } from "commander";
import { RELATION_MODES } from "../../config/names.js";
import type { Request } from "../../service/requests.js";
import { plural } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import {
  addRuleFlags,
  addTeamFlags,
  FLAGS,
  type RuleFlags,
  ruleRequest,
  type TeamFlags,
  teamRequest,
} from "../flags.js";

type ShowFlags = RuleFlags &
  TeamFlags &
  Pick<Request<"show">, "relations" | "ref" | "model" | "tokenizer" | "secrets"> & { budget?: string };

export const show: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("show")
      .summary("print a symbol's source, with its callers, callees and tests")
      .description(
        "Print each target's numbered source, then a line each for its callers, callees, implementations and tests.",
      )
      .argument("<targets...>", "names (Cart.add), routes (POST /api/send), files or parts (cart.ts:40-60)")
      .addOption(FLAGS.budget("8k"))
      .addOption(
        new Option(
          "--relations <targets>",
          "list callers, callees and tests for these targets (default: all)",
        ).choices(RELATION_MODES),
      )
      .option("--ref <rev>", "read a commit, not the working tree")
      .addOption(FLAGS.model())
      .addOption(FLAGS.tokenizer())
      .addOption(FLAGS.secrets());
    return addRuleFlags(addTeamFlags(command)).addHelpText(
      "after",
      examples("repobrief show Cart.add src/pay.ts:40-60", 'repobrief show "POST /api/send"'),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<ShowFlags>();
    const { budget: maxTokens, relations, ref, model, tokenizer, secrets } = flags;
    const reply = await service.show(
      workspace,
      {
        ...ruleRequest(flags),
        ...teamRequest(flags),
        targets: command.args,
        maxTokens,
        relations,
        ref,
        model,
        tokenizer,
        secrets,
      },
      call,
    );
    const cut = reply.targets.some(({ truncated }) => truncated)
      ? " A larger --budget shows what is cut."
      : "";
    return {
      reply,
      text: reply.text,
      summary: [`${plural(reply.tokens, "token")}.${cut}`],
      warnings: reply.warnings,
    };
  },
};
