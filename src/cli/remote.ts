import { type Command, Option } from "commander";
import { RepobriefError } from "../core/errors.js";
import type { WorkspaceLocation } from "../service/locate-workspace.js";
import type { Terminal } from "./terminal.js";

/** The commands that only read code. The others run programs, write files, serve, or need the history. */
const READERS = /^(pack|search|grep|tree|map|refs|show|trace)$/;

export function addRemoteFlag(command: Command): void {
  if (!READERS.test(command.name())) return;
  const description =
    "read a git repository by its address, or owner/name on GitHub; --ref picks a branch or tag";
  command.addOption(new Option("--remote <url>", description).helpGroup("Which files:"));
}

/** If `--remote` is given, fetches that repository and returns its clone as the workspace. */
export async function remoteLocation(
  command: Command,
  terminal: Terminal,
): Promise<WorkspaceLocation | undefined> {
  const { remote, ref, directory, team, repo } = command.optsWithGlobals();
  if (remote === undefined) return undefined;
  const conflict = directory !== undefined ? "-C" : (team || repo) && "the team index";
  if (conflict)
    throw new RepobriefError(
      "invalid_request",
      `--remote cannot go with ${conflict}.`,
      "Name only one source of code.",
    );
  const { openRemote } = await import("../service/remote/open-remote.js");
  const { workspace, url, commit, warnings } = await openRemote(remote, { ref });
  // The clone is already at that revision, so the command reads its working tree.
  command.setOptionValue("ref", undefined);
  terminal.summary([`From ${url}, at ${commit.slice(0, 12)}.`]);
  for (const warning of warnings) terminal.warning(warning);
  return { workspace };
}
