import { defaultHome } from "../../config/places.js";
import { stopResident } from "../../daemon/control.js";
import type { CommandDefinition, Outcome } from "../command.js";

export const stop: CommandDefinition = {
  declare: (program) =>
    program
      .command("stop")
      .summary("end the resident process")
      .description("End the resident process, which may be `serve`. The next command starts a new one."),

  async run(): Promise<Outcome> {
    const stopped = (await stopResident(defaultHome())) ?? null;
    const line = stopped
      ? `Stopped the ${stopped.isServer ? "server" : "resident process"} (${stopped.pid}).`
      : "No resident process was running.";
    return { reply: { stopped }, text: "", summary: [line], warnings: [] };
  },
};
