import type { Command } from "commander";
import { groupBy } from "../../core/collections.js";
import { byPath } from "../../core/paths.js";
import type { Changes } from "../../service/calls/changes.js";
import type { Request } from "../../service/requests.js";
import { formatNumber, printablePath } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { addRuleFlags, FLAGS, type RuleFlags, ruleRequest } from "../flags.js";
import { describeGaps } from "../summaries.js";

const KINDS = ["added", "modified", "deleted"] as const;
const MARKS = { added: ["A", "+"], modified: ["M", "~"], deleted: ["D", "-"] };

function listChanges(changes: Changes): string {
  const symbols = groupBy(changes.symbols, ({ path }) => path);
  const files = KINDS.flatMap((kind) => changes[kind].map((path) => ({ path, kind }))).sort(byPath);
  return files
    .flatMap(({ path, kind }) => [
      `${MARKS[kind][0]} ${printablePath(path)}\n`,
      ...(symbols.get(path) ?? []).map(
        ({ change, line, signature }) => `    ${MARKS[change][1]} ${line}: ${signature}\n`,
      ),
    ])
    .join("");
}

export const changes: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("changes")
      .summary("list the files and symbols that differ from a commit")
      .description(
        "List the files and symbols that differ between two commits, or between one and the working tree.",
      )
      .argument("<from>", "a commit, branch or tag")
      .argument("[to]", "the commit to compare it with (default: the working tree)")
      .addOption(FLAGS.secrets());
    return addRuleFlags(command).addHelpText(
      "after",
      examples("repobrief changes HEAD", "repobrief changes v1.0.0 main --json"),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<RuleFlags & Pick<Request<"changes">, "secrets">>();
    // A ref's name cannot contain two dots, so `A..B` is not ambiguous.
    const [from = "", to] = command.args.flatMap(
      (arg) => /^([^:]*[^.])\.\.([^.].*)$/.exec(arg)?.slice(1) ?? arg,
    );
    const reply = await service.getChanges(
      workspace,
      { ...ruleRequest(flags), from, to, secrets: flags.secrets },
      call,
    );
    const counts = KINDS.map((kind) => `${formatNumber(reply[kind].length)} ${kind}`);
    const summary = [
      `Files: ${counts.join(", ")}, ${formatNumber(reply.unchanged)} unchanged.`,
      ...describeGaps(reply.skipped),
    ];
    return { reply, text: listChanges(reply), summary, warnings: reply.warnings };
  },
};
