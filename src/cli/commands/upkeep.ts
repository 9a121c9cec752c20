import { formatNumber, plural } from "../../text/wording.js";
import type { CommandDefinition, Outcome } from "../command.js";
import { describeSkips } from "../summaries.js";

export const index: CommandDefinition = {
  declare: (program) =>
    program
      .command("index")
      .summary("bring the index up to date")
      .description("Bring the index up to date now. Other commands do so by themselves when they need it.")
      .argument("[paths...]", "index only these files, folders or globs")
      .option("--force", "parse every file again, even if it is cached"),

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const reply = await service.index(
      workspace,
      { files: command.args, ...command.opts<{ force?: boolean }>() },
      call,
    );
    const { files, parsed, reused, embedded, vectors, durationMs, warnings } = reply;
    const counts = `${formatNumber(parsed)} parsed, ${formatNumber(reused)} reused`;
    const made = vectors.state === "off" ? "" : `, ${plural(embedded, "chunk")} embedded`;
    const text = `Indexed ${plural(files, "file")} in ${(durationMs / 1000).toFixed(2)} s: ${counts}${made}.\n`;
    const { resolved = 0, unresolved = 0 } = reply.imports ?? {};
    const share = `${formatNumber(unresolved)} of ${plural(resolved + unresolved, "import")}`;
    const summary = [
      ...(unresolved > 0
        ? [`No file was found for ${share} within the workspace. \`map --json\` marks them.`]
        : []),
      ...describeSkips("Skipped", reply.skipped),
      ...describeSkips("Partly read", reply.partlyParsed),
    ];
    return { reply, text, summary, warnings, exitCode: vectors.problem === undefined ? 0 : 1 };
  },
};

export const clear: CommandDefinition = {
  declare: (program) =>
    program
      .command("clear")
      .description("drop this workspace's index")
      .option("--all", "also empty the cache of outlines and local vectors that all workspaces share")
      .option("--queries", "erase this workspace's query log, and keep the index unless --all is given"),

  async run({ service, workspace, call }, command): Promise<Outcome> {
    const { all, queries } = command.opts<{ all?: boolean; queries?: boolean }>();
    const reply = await service.clear(workspace, { all, queries }, call);
    const dropped = `Dropped the index of ${reply.workspace}${all ? ", and the shared cache" : ""}.`;
    const summary = [
      ...(queries && !all ? [] : [dropped]),
      ...(queries ? [`Erased the query log of ${reply.workspace}.`] : []),
    ];
    return { reply, text: "", summary, warnings: reply.warnings };
  },
};

export const init: CommandDefinition = {
  declare: (program) => program.command("init").description("write starter settings and an .aiignore"),

  async run({ service, workspace, call }): Promise<Outcome> {
    const reply = await service.init(workspace, call);
    const lines = [
      ...reply.created.map((path) => `Created ${path}\n`),
      ...reply.kept.map((path) => `Kept ${path} as it is\n`),
    ];
    return { reply, text: lines.join(""), summary: [], warnings: [] };
  },
};
