import { Argument } from "commander";
import { RepobriefError } from "../../core/errors.js";
import type { PushResult, TeamList } from "../../service/team/upkeep.js";
import { formatBytes, formatNumber, listSome, plural, printablePath } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";
import { describeSkips } from "../summaries.js";

interface TeamFlags {
  repo?: string;
  ref?: string;
  force?: boolean;
}

function describePush(reply: PushResult): string[] {
  const {
    repo,
    commit,
    isNew,
    files,
    added,
    modified,
    deleted,
    chunks,
    sentBytes,
    secrets,
    skipped,
    durationMs,
  } = reply;
  const at = `${repo} at ${commit.slice(0, 12)}`;
  const changes = `${formatNumber(added)} added, ${formatNumber(modified)} changed, ${formatNumber(deleted)} deleted`;
  const places = secrets.map(({ path, line }) => `${printablePath(path)}:${line}`);
  return [
    isNew
      ? `Pushed ${at}: ${plural(files, "file")}, ${changes}. Sent ${plural(chunks, "chunk")}, ${formatBytes(sentBytes)}, in ${(durationMs / 1000).toFixed(1)} s.`
      : `The team index has ${at} already.`,
    ...(secrets.length > 0
      ? [`Redacted ${plural(secrets.length, "possible secret")}: ${listSome(places, 3)}`]
      : []),
    ...describeSkips("Skipped", skipped),
  ];
}

function describeList({ repos }: TeamList): string {
  const width = repos.reduce((most, { name }) => Math.max(most, name.length), 0);
  const lines = repos.map(({ name, commit, pushedAt, files, bytes, isLocal }) => {
    const time = `${new Date(pushedAt).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const columns = [
      name.padEnd(width),
      commit.slice(0, 12),
      time,
      plural(files, "file").padStart(13),
      formatBytes(bytes).padStart(9),
    ];
    return `${columns.join("  ")}${isLocal ? "  (this workspace)" : ""}\n`;
  });
  return lines.join("");
}

export const team: CommandDefinition = {
  declare: (program) =>
    program
      .command("team")
      .summary("push to, list or remove from the team index")
      .description(
        "The team index holds many repositories, in the OpenSearch cluster at REPOBRIEF_TEAM_URL. `search --team` and `pack --team` use it.",
      )
      .addArgument(new Argument("<action>", "what to do").choices(["push", "list", "remove"]))
      .argument("[name]", "the same as --repo")
      .option(
        "--repo <name>",
        "the repository's name (default for push: the path of its remote, such as acme/api)",
      )
      .option("--ref <rev>", "push this commit (default: HEAD)")
      .option("--force", "push every file, even over a later commit or another repository")
      .addHelpText(
        "after",
        examples(
          "repobrief team push --repo acme/api",
          "repobrief team list",
          "repobrief team remove --repo acme/old",
        ),
      ),

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const [action, name] = command.processedArgs as ["push" | "list" | "remove", string | undefined];
    const { repo = name, ref, force } = command.opts<TeamFlags>();
    if (name !== undefined && name !== repo)
      throw new RepobriefError("invalid_request", "Two repositories are named.", "Name one.");
    if (action === "push") {
      const reply = await service.pushToTeam(workspace, { repo, ref, force }, call);
      return { reply, text: "", summary: describePush(reply), warnings: reply.warnings };
    }
    if (ref !== undefined || force || (action === "list" && repo !== undefined))
      throw new RepobriefError(
        "invalid_request",
        `team ${action} takes ${action === "list" ? "no options" : "only --repo"}.`,
        "Leave the others out.",
      );
    if (action === "list") {
      const reply = await service.getTeam(workspace, call);
      const summary =
        reply.repos.length === 0 ? ["The team index is empty. `repobrief team push` adds a repository."] : [];
      return { reply, text: describeList(reply), summary, warnings: reply.warnings };
    }
    if (repo === undefined)
      throw new RepobriefError(
        "invalid_request",
        "No repository is named.",
        "Add --repo NAME. `repobrief team list` has the names.",
      );
    const reply = await service.removeFromTeam({ repo }, call);
    return {
      reply,
      text: "",
      summary: [`Removed ${repo}, with ${plural(reply.files, "file")}.`],
      warnings: reply.warnings,
    };
  },
};
