import { once } from "node:events";
import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folder, stubs } from "../support/workspace.js";
import { execute, launch, MAIN } from "./programs.js";

/** A folder with one file, in which `repobrief` is on the PATH. */
function place(line: string) {
  const bin = folder({ repobrief: `#!/bin/sh\nexec '${process.execPath}' '${MAIN}' "$@"\n` });
  chmodSync(bin.at("repobrief"), 0o755);
  const env = { ...process.env, PATH: bin.root + delimiter + process.env.PATH, HOME: bin.root, LINE: line };
  return { cwd: folder(stubs("upload.ts")).root, env };
}

/** Presses tab in a real terminal, and gives what the line has become. */
async function typedIn(shell: string, setup: string, line: string) {
  const { child } = launch("script", ["-qc", shell, "/dev/null"], place(line));
  let screen = "";
  child.stdout.on("data", (text) => (screen += text));
  child.stdin.write(`${setup}; echo ready$((1 + 1))\n`);
  await vi.waitFor(() => expect(screen).toContain("ready2"), 30_000);
  // To the line's start, and have it printed in place of run.
  child.stdin.write(`${line}\t\x01echo became$((1 + 1))= \nexit\n`);
  await once(child, "close");
  return /became2= (.*?)\s*$/m.exec(screen)?.[1];
}

const SHELLS = {
  bash: (line) => typedIn("bash --norc", 'eval "$(repobrief completions bash)"', line),
  zsh: (line) =>
    typedIn(
      "zsh -f",
      'bindkey -e; autoload compinit; compinit -uD; eval "$(repobrief completions zsh)"',
      line,
    ),
  async fish(line) {
    const script = 'repobrief completions fish | source; complete -C "$LINE"';
    const { stdout } = await execute("fish", ["--no-config", "-c", script], place(line));
    return line.replace(/\S*$/, stdout.replace(/\t.*/g, "").trim());
  },
  async powershell(line) {
    const script = `repobrief completions powershell | Out-String | Invoke-Expression
      (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.ListItemText`;
    const { cwd, env } = place(line);
    const quiet = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    const { stdout } = await execute("pwsh", ["-NoProfile", "-Command", script], {
      cwd,
      env: { ...env, ...quiet },
    });
    return line.replace(/\S*$/, stdout.trim());
  },
};

describe.each(Object.keys(SHELLS))("%s", (shell) => {
  test.each([
    ["repobrief -C . rev", "iew"],
    ["repobrief pack --line-n", "umbers"],
    ["repobrief pack -f mark", "down"],
    ["repobrief team pu", "sh"],
    ["repobrief pack --copy upl", "oad.ts"],
  ])("completes %s", async (line, rest) => {
    expect(await SHELLS[shell](line)).toBe(line + rest);
  });
});
