import { resolve } from "node:path";
import { resolveFolder } from "../../config/real-path.js";
import { type CommandDefinition, examples } from "../command.js";
import { FLAGS } from "../flags.js";

export const mcp: CommandDefinition = {
  declare: (program) =>
    program
      .command("mcp")
      .summary("serve a coding agent, as an MCP server on stdio")
      .description(
        "Offer pack, search, show, trace and review as tools of the Model Context Protocol, on stdin and stdout. A coding agent starts this command itself.",
      )
      .argument(
        "[roots...]",
        "the folders that the tools may read, with all below them (default: the workspace)",
      )
      .addOption(FLAGS.model())
      .addHelpText("after", examples("repobrief mcp", "repobrief mcp ~/code/api ~/code/web --model claude")),

  async run({ workspace, call, streams, terminal }, command): Promise<undefined> {
    const { model } = command.opts<{ model?: string }>();
    // A wrong model name should fail now, rather than in each of the agent's calls.
    (await import("../../service/requests.js")).parseRequest("context", { model });
    const named = command.args.map((root) => resolve(call.cwd ?? workspace, root));
    const roots = [...new Set((named.length > 0 ? named : [workspace]).map(resolveFolder))];
    const cwd = named.length > 0 ? undefined : call.cwd;
    if (streams.stdin.isTTY)
      terminal.summary([
        "Waiting for an MCP client on stdin. `repobrief setup` tells your agent of this command.",
      ]);
    const { serveOnStdio } = await import("../../mcp/stdio.js");
    await serveOnStdio({ roots, cwd, model, warn: (message) => terminal.warning(message) });
  },
};
