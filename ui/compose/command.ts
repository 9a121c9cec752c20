import { formatChoice } from "../../src/core/choices.js";
import { commaListOf, type Route } from "../state/address.js";
import { scopeOf } from "../team/request.js";

/** A flag and its value. A flag with an empty value is left out. */
type Flag = readonly [name: string, value: string];

/** Quotes a word for a POSIX shell. */
function quoted(word: string): string {
  // zsh would look up a command for a word that starts with `=`.
  return /^[\w./:@+,-][\w./:@+,=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function wordsOf(flags: readonly Flag[]): string[] {
  return flags.filter(([, value]) => value).flat();
}

function outputFlags({ budget, format, model }: Route): Flag[] {
  return [
    ["--budget", budget.trim()],
    ["--format", format],
    ["--model", model],
  ];
}

/** Returns the command that prints the same prompt. It lists each choice, so it needs no saved selection. */
export function commandFor(workspace: string, route: Route): string {
  const { task, phase, like, comments, choices } = route;
  const { team, repos = [] } = scopeOf(workspace, route);
  const text = task.trim();
  const words = wordsOf([
    ["-C", workspace],
    ...repos.map((name): Flag => ["--repo", name]),
    // A dash alone would mean standard input. The command trims the added space.
    ["--task", text === "-" ? " -" : text],
    ["--phase", phase],
    ...commaListOf(like).map((feature): Flag => ["--like", feature]),
    ["--comments", comments],
    ...outputFlags(route),
    ...choices.map((choice): Flag => ["--set", formatChoice(choice)]),
  ]);
  return ["repobrief", "pack", ...(team ? ["--team"] : []), ...words].map(quoted).join(" ");
}

/** The changes to review, as the request's options. */
export function changesOf({ changes, revision }: Route): { base?: string; commit?: string; staged?: true } {
  if (changes === "staged") return { staged: true };
  return changes === "commit"
    ? { commit: revision.trim() || "HEAD" }
    : { base: revision.trim() || undefined };
}

export function reviewCommandFor(workspace: string, route: Route): string {
  const { base, commit = "", staged } = changesOf(route);
  const words = wordsOf([["-C", workspace], ["--commit", commit], ...outputFlags(route)]);
  return ["repobrief", "review", ...words, ...(staged ? ["--staged"] : []), ...(base ? ["--", base] : [])]
    .map(quoted)
    .join(" ");
}
