import { Readable } from "node:stream";
import { runCli } from "../../src/cli/program.js";

export function streams({ input = "", isTTY = false, env = {} } = {}) {
  const written = { stdout: "", stderr: "" };
  const output = (name) => ({ isTTY, write: (text) => (written[name] += text) });
  return {
    written,
    stdin: Readable.from([Buffer.from(input)]),
    stdout: output("stdout"),
    stderr: output("stderr"),
    env,
  };
}

export async function run(workspace, args, options?) {
  const io = streams(options);
  const code = await runCli(["-C", workspace.root, ...args], io);
  return { code, ...io.written };
}
