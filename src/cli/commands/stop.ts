import { defaultHome } from "../../config/places.js";
import { stopResident } from "../../daemon/control.js";
import { stopFinishers } from "../../daemon/finishers.js";
import type { CommandDefinition, Outcome } from "../command.js";

export const stop: CommandDefinition = {
  declare: (program) =>
    program
      .command("stop")
      .summary("end the resident process")
      .description(
        "End the resident process, which may be `serve`, and any indexing that a command left running. The next command starts a new one.",
      ),

  async run(): Promise<Outcome> {
    const stopped = (await stopResident(defaultHome())) ?? null;
    const finishers = await stopFinishers(defaultHome());
    const summary = [
      stopped
        ? `Stopped the ${stopped.isServer ? "server" : "resident process"} (${stopped.pid}).`
        : "No resident process was running.",
      ...finishers.map((pid) => `Stopped the process that was finishing an index (${pid}).`),
    ];
    return { reply: { stopped, finishers }, text: "", summary, warnings: [] };
  },
};
