import { resolve } from "node:path";
import { Argument } from "commander";
import { RepobriefError } from "../../core/errors.js";
import type { Request } from "../../service/requests.js";
import { formatNumber, plural } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { readInput } from "../input.js";

export const issues: CommandDefinition = {
  declare: (program) =>
    program
      .command("issues")
      .summary("sync or import issues, for search to find")
      .description(
        "Keep a copy of a GitHub repository's issues, so that `search` and `issue` list the related ones. After one sync, a running server keeps it current. For a private repository, set GH_TOKEN.",
      )
      .addArgument(
        new Argument("[action]", "what to do")
          .choices(["status", "sync", "import", "clear"])
          .default("status"),
      )
      .argument(
        "[source]",
        "for sync, OWNER/NAME (default: the git remote); for import, a file (default: stdin)",
      )
      .option("--full", "sync every issue again, which also drops the deleted ones")
      .addHelpText(
        "after",
        examples(
          "repobrief issues sync",
          "gh issue list --state all --limit 5000 --json number,title,body,state,labels,url | repobrief issues import",
        ),
      ),

  async run({ service, workspace, call, streams, terminal }, command): Promise<Outcome> {
    const [action, source] = command.processedArgs as [Request<"issues">["action"], string | undefined];
    const request: Request<"issues"> = { action, full: command.opts().full };
    if (action === "import") {
      const { parseJsonFile } = await import("../../text/issue-file.js");
      const file = source && source !== "-" ? resolve(call.cwd ?? workspace, source) : "-";
      if (file === "-" && streams.stdin.isTTY)
        throw new RepobriefError(
          "invalid_request",
          "There are no issues to import.",
          "Name a file, or pipe in what `gh issue list --json` writes.",
        );
      request.issues = [
        parseJsonFile(await readInput(file, { streams, terminal }, "issues import"), source ?? "stdin"),
      ].flat();
    } else request.repository = source;
    const reply = await service.manageIssues(workspace, request, call);
    const { total, received, repository, syncedAt, warnings } = reply;
    const origin = repository
      ? `, from ${repository}${syncedAt ? ` as of ${new Date(syncedAt).toISOString().slice(0, 19)}Z` : ", not yet all"}`
      : "";
    const news = action === "sync" || action === "import" ? `Received ${formatNumber(received)}. ` : "";
    return {
      reply,
      text: `${news}The workspace has ${plural(total, "issue")}${origin}.\n`,
      summary: [],
      warnings,
    };
  },
};
