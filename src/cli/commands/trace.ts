import type { Command } from "commander";
import type { Request } from "../../service/requests.js";
import { formatNumber, plural } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { addRuleFlags, FLAGS, type RuleFlags, ruleRequest } from "../flags.js";

type TraceFlags = RuleFlags &
  Pick<Request<"trace">, "depth" | "source" | "ref" | "model" | "tokenizer" | "secrets"> & {
    budget?: string;
  };

export const trace: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("trace")
      .summary("follow the calls from one symbol or route to another")
      .description(
        "Print the chain of calls from one target to another, through interfaces, routes and events. With one target, print the tree of what it reaches.",
      )
      .argument("<from>", "a name (Cart.add), a route (POST /api/send), a file or a part (cart.ts:40)")
      .argument("[to]", "where the chain is to end")
      .option("--depth <calls>", "follow at most this many calls in a row (default: any, or 3 for a tree)")
      .option("--source", "add each hop's source")
      .addOption(FLAGS.budget("4k"))
      .option("--ref <rev>", "read a commit, not the working tree")
      .addOption(FLAGS.model())
      .addOption(FLAGS.tokenizer())
      .addOption(FLAGS.secrets());
    return addRuleFlags(command).addHelpText(
      "after",
      examples(
        'repobrief trace "POST /api/orders" OrderStore.save --source',
        "repobrief trace checkout --depth 2",
      ),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<TraceFlags>();
    const { depth, source, budget: maxTokens, ref, model, tokenizer, secrets } = flags;
    const [from = "", to] = command.args;
    const reply = await service.trace(
      workspace,
      { ...ruleRequest(flags), from, to, depth, source, maxTokens, ref, model, tokenizer, secrets },
      call,
    );
    const guessed = reply.hops.filter(({ confidence }) => confidence === "guessed").length;
    const counts = `${plural(reply.hops.length, "hop")}, ${formatNumber(guessed)} guessed, ${plural(reply.tokens, "token")}.`;
    return {
      reply,
      text: reply.text,
      summary: reply.hops.length > 0 ? [counts] : [],
      warnings: reply.warnings,
    };
  },
};
