import type { Command } from "commander";
import { splitTeamPath } from "../../core/team-paths.js";
import type { Request } from "../../service/requests.js";
import { formatNumber, plural, printablePath } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import {
  addRuleFlags,
  addSelectionFlags,
  addTeamFlags,
  FLAGS,
  type SelectionFlags,
  selectionRequest,
  type TeamFlags,
  teamRequest,
} from "../flags.js";
import { describeGaps, describeRepos } from "../summaries.js";

type GrepFlags = SelectionFlags &
  TeamFlags &
  Pick<Request<"grep">, "regex" | "ignoreCase" | "limit" | "secrets"> & { filesWithMatches?: boolean };

/** These are the exit codes of POSIX grep. */
const NO_MATCH = 1;
const ERROR = 2;

export const grep: CommandDefinition = {
  failureCode: ERROR,

  declare(program): Command {
    const command = program
      .command("grep")
      .summary("print every line that holds a text or matches a regex")
      .description(
        "Print every matching line as path:line:text. Exits 0 on a match, 1 on none and 2 on an error.",
      )
      .argument("<pattern>", "the text to find; put -- before one that starts with -")
      .argument("[paths...]", "files, folders, parts or patterns to search (default: all files)")
      .option("--regex", "read the pattern as a regular expression, in ripgrep's syntax")
      .option("-i, --ignore-case", "match upper and lower case alike")
      .option("-l, --files-with-matches", "print only the paths of the files that match")
      .option("--limit <lines>", "stop, with a warning, after this many lines (default: 250000)")
      .addOption(FLAGS.secrets())
      .showHelpAfterError("hint: Put -- before a pattern that starts with -. Add --help to see the usage.");
    return addRuleFlags(addTeamFlags(addSelectionFlags(command))).addHelpText(
      "after",
      examples(
        "repobrief grep 'retry(' src",
        "repobrief grep --regex -i 'todo|fixme' -l",
        "repobrief grep -- --force",
        "repobrief grep --repo acme/api validateCoupon",
      ),
    );
  },

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const flags = command.opts<GrepFlags>();
    const { regex, ignoreCase, filesWithMatches: filesOnly, limit, secrets } = flags;
    const [pattern = "", ...paths] = command.args;
    const request = {
      ...selectionRequest(paths, flags),
      ...teamRequest(flags),
      pattern,
      regex,
      ignoreCase,
      filesOnly,
      limit,
      secrets,
    };
    const reply = await service.grep(workspace, request, call);
    const { matches, files, totalFiles, repos } = reply;
    const lines = filesOnly
      ? files.map((path) => `${printablePath(path)}\n`)
      : matches.map(({ path, line, text }) => `${printablePath(path)}:${line}:${text}\n`);
    const found = filesOnly ? "Matches" : plural(matches.length, "matching line");
    return {
      reply,
      text: lines.join(""),
      summary: [
        `${found} in ${formatNumber(files.length)} of ${plural(totalFiles, "file")}.`,
        ...describeRepos(
          repos,
          files.flatMap((path) => splitTeamPath(path) ?? []),
        ),
        ...describeGaps(reply.skipped),
      ],
      warnings: reply.warnings,
      exitCode: files.length > 0 ? 0 : NO_MATCH,
    };
  },
};
