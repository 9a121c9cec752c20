import { resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import { RepobriefError } from "../../core/errors.js";
import { openBrowser } from "../browser.js";
import { type CommandDefinition, examples } from "../command.js";
import { repeatable } from "../flags.js";

interface ServeFlags {
  port?: number;
  host?: string;
  poll?: boolean;
  team?: boolean;
  open?: boolean;
  allowHost?: string[];
  allowOrigin?: string[];
  json?: boolean;
}

const STOP_SIGNALS = ["SIGTERM", "SIGINT"] as const;

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

/** Resolves on the first stop signal. A second signal then ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((done) => {
    const onSignal = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
      done();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  });
}

export const serve: CommandDefinition = {
  declare: (program) =>
    program
      .command("serve")
      .summary("watch workspaces and serve the web page and the HTTP API")
      .description(
        "Watch workspaces, keep their indexes current, and serve the web page, REST and tRPC. While it runs, it is the resident process that answers other commands. Its token is REPOBRIEF_TOKEN, or else a new one.",
      )
      .argument(
        "[roots...]",
        "the folders that requests may name, with all below them (default: the workspace)",
      )
      .option("--open", "open the web page in a browser")
      .option(
        "-p, --port <port>",
        "the port to listen on; 0 takes any free one (default: 7373, or a free one if that is taken)",
        parsePort,
      )
      .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
      .addOption(repeatable("--allow-host <name>", "also answer to this name, as behind a proxy"))
      .addOption(repeatable("--allow-origin <origin>", "let the pages of this site call the server"))
      .option("--team", "serve only the team index, with no workspace and no local state")
      .option("--poll", "scan for changes, for file systems that do not report them")
      .addHelpText(
        "after",
        examples("repobrief serve --open", "repobrief serve ~/code/api ~/code/web --port 0 --json"),
      ),

  async run({ workspace, call, streams, terminal }, command): Promise<undefined> {
    const { port, host, poll, team, open, allowHost, allowOrigin, json } =
      command.optsWithGlobals<ServeFlags>();
    if (team && command.args.length > 0) {
      const hint = "Leave out --team. A server with roots answers for the team index too.";
      throw new RepobriefError("invalid_request", "A server for the team index alone has no roots.", hint);
    }
    const named = command.args.map((root) => resolve(call.cwd ?? workspace, root));
    const stopped = stopSignal();
    const { startServer } = await import("../../http/standalone.js");
    const given = streams.env.REPOBRIEF_TOKEN?.trim() || undefined;
    const { url, token, roots, linkForOnce, lost, stopAsked, stop } = await startServer({
      roots: team || named.length > 0 ? named : [workspace],
      host: host || undefined,
      ...{ port, poll, token: given, allowedHosts: allowHost, allowedOrigins: allowOrigin },
      warn: (message) => terminal.warning(message),
    });
    // A token from the environment is not printed, because the user already has it and may not want it in a log.
    streams.stdout.write(
      json
        ? `${JSON.stringify({ url, token })}\n`
        : `Page   ${url}/${given ? "" : `#token=${token}`}\nURL    ${url}\nToken  ${given ? "as in REPOBRIEF_TOKEN" : token}\n`,
    );
    terminal.summary([`Serving ${roots.join(", ") || "the team index"}. Ctrl-C stops it.`]);
    if (open) await openBrowser(linkForOnce(), (message) => terminal.warning(message));
    await Promise.race([stopped, stopAsked, lost]).finally(stop);
  },
};
