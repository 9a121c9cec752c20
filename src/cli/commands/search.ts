import type { Command } from "commander";
import { CHUNK_TYPES } from "../../core/outline.js";
import { fullPath } from "../../core/team-paths.js";
import { describeSearch, type SearchStyle } from "../../queries/search/search-text.js";
import type { SearchReply } from "../../service/calls/search.js";
import type { Request } from "../../service/requests.js";
import { formatNumber, plural } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import {
  addRuleFlags,
  addSelectionFlags,
  addTeamFlags,
  commaList,
  FLAGS,
  repeatable,
  ruleRequest,
  type SelectionFlags,
  type TeamFlags,
  teamRequest,
} from "../flags.js";
import { readTask } from "../input.js";
import { explainScore } from "../scores.js";
import { describeGaps, describeRepos } from "../summaries.js";

interface SearchFlags
  extends SelectionFlags,
    TeamFlags,
    Pick<Request<"search">, "limit" | "phase" | "model" | "tokenizer" | "secrets"> {
  budget?: string;
  type?: string[];
  dir?: string[];
  kind?: string[];
  open?: string[];
  retrievers?: string[];
  rerank?: boolean;
  full?: boolean;
  explain?: boolean;
}

function summarise({ results, tokenCount, latencyMs, omitted, skipped, repos }: SearchReply): string[] {
  const files = new Set(results.map(fullPath)).size;
  const found = `${plural(results.length, "result")} in ${plural(files, "file")}`;
  const rest = omitted.length > 0 ? ` ${formatNumber(omitted.length)} more did not fit the budget.` : "";
  return [
    `${found}, ${plural(tokenCount, "token")}, ${formatNumber(latencyMs)} ms.${rest}`,
    ...describeRepos(repos, results),
    ...describeGaps(skipped),
  ];
}

export const search: CommandDefinition = {
  declare(program): Command {
    const command = program
      .command("search")
      .summary("find the code that best answers a query")
      .description("Rank chunks of code for a question, a name, an error or a whole issue, best first.")
      .argument("<query...>", "what to look for; - reads it from stdin")
      .option("-n, --limit <count>", "show at most this many results (default: 20)")
      .addOption(FLAGS.budget("standard"))
      .addOption(FLAGS.phase())
      .addOption(FLAGS.retrievers())
      .addOption(FLAGS.rerank());
    addSelectionFlags(command)
      .addOption(
        repeatable("--type <types>", "only files with these extensions or languages: ts, d.ts, python"),
      )
      .addOption(repeatable("--dir <folder>", "only files in this folder"))
      .addOption(repeatable("--kind <types>", `only chunks of these types: ${CHUNK_TYPES.join(", ")}`))
      .addOption(FLAGS.open())
      .optionsGroup("Output:")
      .option("--full", "print whole chunks, not just their best lines")
      .option("--explain", "say which signals counted most in each score")
      .addOption(FLAGS.model())
      .addOption(FLAGS.tokenizer())
      .addOption(FLAGS.secrets());
    return addTeamFlags(addRuleFlags(command)).addHelpText(
      "after",
      examples(
        'repobrief search "where are failed uploads retried"',
        "repobrief search invoice --kind schema,route --dir services/billing",
        'repobrief search "let users edit a review" --phase tasks',
        'repobrief search "who validates a coupon" --team',
        "npm test 2>&1 | repobrief search -",
      ),
    );
  },

  async run({ service, workspace, call, streams, terminal }, command): Promise<Outcome> {
    const flags = command.opts<SearchFlags>();
    const { limit, phase, include, ref, model, tokenizer, secrets, explain, rerank } = flags;
    const query = command.args.join(" ");
    const request: Request<"search"> = {
      ...ruleRequest(flags),
      ...teamRequest(flags),
      ...{ limit, phase, include, ref, model, tokenizer, secrets, explain, rerank },
      query: query === "-" ? await readTask({ streams, terminal }, "search -") : query,
      tokenBudget: flags.budget,
      filters: {
        fileTypes: commaList(flags.type),
        directories: flags.dir,
        chunkTypes: commaList(flags.kind),
      },
      excludePatterns: flags.exclude,
      openFiles: flags.open,
      retrievers: commaList(flags.retrievers),
    };
    const reply = await service.search(workspace, request, call);
    const style: SearchStyle = {
      full: flags.full,
      explain: explain ? ({ score, signals }): string[] => explainScore(score, signals) : undefined,
    };
    return { reply, text: describeSearch(reply, style), summary: summarise(reply), warnings: reply.warnings };
  },
};
