import { formatChoice } from "../../src/core/choices.js";
import type { Route } from "../state/address.js";
import { scopeOf } from "../team/request.js";

/** For a POSIX shell. */
function quoted(word: string): string {
  // zsh would look up a command for a word that starts with `=`.
  return /^[\w./:@+,-][\w./:@+,=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that prints the same prompt. It spells the choices out, so it needs no saved selection. */
export function commandFor(workspace: string, route: Route): string {
  const { task, phase, budget, format, choices } = route;
  const { team, repos = [] } = scopeOf(workspace, route);
  const text = task.trim();
  const flags = [
    ["-C", workspace],
    ...repos.map((name) => ["--repo", name]),
    // A dash alone would mean standard input, and the space is trimmed.
    ["--task", text === "-" ? " -" : text],
    ["--phase", phase],
    ["--budget", budget.trim()],
    ["--format", format],
    ...choices.map((choice) => ["--set", formatChoice(choice)]),
  ];
  return [
    "repobrief",
    "pack",
    ...(team ? ["--team"] : []),
    ...flags
      .filter(([, value]) => value)
      .flat()
      .map(quoted),
  ].join(" ");
}
