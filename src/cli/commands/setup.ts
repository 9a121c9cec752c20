import { isAbsolute, relative } from "node:path";
import { Argument, type Command } from "commander";
import { CLIENT_NAMES, CLIENT_TITLES, type ClientName } from "../../setup/names.js";
import type { SetupChange, SetupRequest } from "../../setup/setup.js";
import { printablePath } from "../../text/wording.js";
import { type CommandDefinition, examples, type Outcome } from "../command.js";

const PARTS = { server: "the server", instructions: "the instructions" };

function describe(change: SetupChange, { print, remove, global }: SetupRequest): string {
  const { action, lines, reason } = change;
  const near = relative(".", change.file);
  const file = printablePath(global || isAbsolute(near) || near.startsWith("..") ? change.file : near);
  const titles = change.clients.map((name) => CLIENT_TITLES[name]).join(", ");
  // A file does not record which clients its instructions were added for, so a removal names none.
  const part =
    remove && change.part === "instructions"
      ? "repobrief's instructions"
      : `${PARTS[change.part]} for ${titles}`;
  const verb = (done: string, planned: string): string => (print ? `Would ${planned}` : done);
  const sentence = {
    created: `${verb("Created", "create")} ${file} with ${part}`,
    added: `${verb("Added", "add")} ${part} to ${file}`,
    updated: `${verb("Updated", "update")} ${part} in ${file}`,
    unchanged: `${file} already has ${part}`,
    custom: `${file} has its own entry for repobrief, which is kept`,
    removed: `${verb("Removed", "remove")} ${part} from ${file}`,
    deleted: `${verb("Deleted", "delete")} ${file}, which held only ${part}`,
    failed: `Left ${file} alone: ${reason}. ${remove ? "Remove" : "Add"} ${part} by hand`,
  }[action];
  return action === "failed" || (print && !remove) ? `${sentence}:\n\n${lines}\n` : `${sentence}.\n`;
}

export const setup: CommandDefinition = {
  declare: (program): Command =>
    program
      .command("setup")
      .summary("register the MCP server with your coding agents")
      .description(
        "Register `repobrief mcp` with coding agents, and add a short marked block to their instructions. All else in those files is kept.",
      )
      .addArgument(
        new Argument("[clients...]", "the agents to set up (default: those that are installed)").choices(
          CLIENT_NAMES,
        ),
      )
      .option("--print", "show what would change, and write nothing")
      .option("--global", "change your own settings, for every project")
      .option("--remove", "undo the set-up")
      .addHelpText(
        "after",
        examples("repobrief setup", "repobrief setup claude codex --global", "repobrief setup --remove"),
      ),

  async run({ service, workspace }, command): Promise<Outcome> {
    const request = { ...command.opts<SetupRequest>(), clients: command.args as ClientName[] };
    const reply = await service.setup(workspace, request);
    const { changes, nextSteps, warnings } = reply;
    const elsewhere = request.global
      ? "in your own settings"
      : "in this project. --global looks in your own settings";
    return {
      reply,
      text: changes.map((change) => describe(change, request)).join(""),
      summary: changes.length > 0 ? nextSteps : [`There is nothing to remove ${elsewhere}.`],
      warnings,
      exitCode: changes.some(({ action }) => action === "failed") ? 1 : 0,
    };
  },
};
