import type { Command } from "commander";
import type { Request } from "../../service/requests.js";
import { plural } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { addRuleFlags, addSelectionFlags, FLAGS, type SelectionFlags, selectionRequest } from "../flags.js";
import { describeGaps, listLanguages } from "../summaries.js";

type MapFlags = SelectionFlags &
  Pick<Request<"codeMap">, "model" | "tokenizer" | "secrets"> & { budget?: string; open?: string[] };

export const map: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("map")
      .summary("list signatures, without their bodies")
      .description(
        "Print the code map: each file's signatures by line. With a budget, print the most important ones that fit.",
      )
      .argument("[paths...]", "files, folders, globs or parts")
      .addOption(FLAGS.budget("none"))
      .addOption(FLAGS.open())
      .addOption(FLAGS.model())
      .addOption(FLAGS.tokenizer())
      .addOption(FLAGS.secrets());
    return addRuleFlags(addSelectionFlags(command)).addHelpText(
      "after",
      examples("repobrief map src/upload", "repobrief map --budget 4k --ref v2.0.0"),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<MapFlags>();
    const { budget: maxTokens, open: openFiles, model, tokenizer, secrets } = flags;
    const reply = await service.getCodeMap(
      workspace,
      { ...selectionRequest(command.args, flags), maxTokens, openFiles, model, tokenizer, secrets },
      call,
    );
    const files = Object.values(reply.byFile).filter((symbols) => symbols.length > 0).length;
    const cut =
      reply.omitted.length > 0 ? ` Not shown in full: ${plural(reply.omitted.length, "file")}.` : "";
    // Every repository has some data files, so an unparsed language is mentioned only if it outnumbers the mapped
    // files.
    const isMostlyUnparsed = Object.entries(reply.unparsedLanguages).some(
      ([language, count]) => (language !== "text" || files === 0) && count > files + reply.omitted.length,
    );
    const unparsed = isMostlyUnparsed && listLanguages(reply.unparsedLanguages, 5);
    const summary = [
      `${plural(reply.totalSymbols, "symbol")} from ${plural(files, "file")}, ${plural(reply.totalTokens, "token")}.${cut}`,
      ...(unparsed ? [`Files without a parser: ${unparsed}`] : []),
      ...describeGaps(reply.skipped),
    ];
    return { reply, text: reply.text, summary, warnings: reply.warnings };
  },
};
