import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Finished, runTimed } from "./measure.js";

/** A built checkout of any release, with a home of its own. */
export class Build {
  readonly command: string;
  /** The default settings, even in CI. */
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly folder: string,
    readonly home: string,
  ) {
    this.command = join(folder, "dist/cli/main.js");
    this.env = { REPOBRIEF_HOME: home, REPOBRIEF_BACKGROUND: undefined, CI: undefined };
    if (!existsSync(this.command)) throw new Error(`${folder} is not built. Run \`npm ci\` there.`);
  }

  /** Runs the command without a resident process, so that nothing is left to slow the next run. */
  run(args: readonly string[], env: NodeJS.ProcessEnv = {}): Finished {
    return this.runWithDefaults(args, { REPOBRIEF_BACKGROUND: "off", ...env });
  }

  /** Runs the command as a user would, which may start a resident process. */
  runWithDefaults(args: readonly string[], env: NodeJS.ProcessEnv = {}): Finished {
    return runTimed([process.execPath, this.command, ...args], { env: { ...this.env, ...env } });
  }

  /** Ends the resident process, in a release that has one. */
  stop(): void {
    if (/^\s+stop\b/m.test(this.run(["--help"]).stdout)) this.runWithDefaults(["stop"]);
  }
}
