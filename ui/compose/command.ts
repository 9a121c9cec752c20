import { formatChoice } from "../../src/core/choices.js";
import type { Route } from "../state/address.js";

/** For a POSIX shell. */
function quoted(word: string): string {
  // zsh would look up a command for a word that starts with `=`.
  return /^[\w./:@+,-][\w./:@+,=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command that prints the same prompt. It spells the choices out, so it needs no saved selection. */
export function commandFor(workspace: string, { task, phase, budget, format, choices }: Route): string {
  const text = task.trim();
  const flags = [
    ["-C", workspace],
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
    ...flags
      .filter(([, value]) => value)
      .flat()
      .map(quoted),
  ].join(" ");
}
