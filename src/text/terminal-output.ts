/** Colours and cursor moves, links, and choices of a character set. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed.
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78c])/g;
/** A progress display, such as MSBuild's, which hides the cursor and moves it up to draw over its last state. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed.
const REDRAWN = /\x1b\[\?25l\x1b\[\d+F(?:[^\x1b]|\x1b(?!\[\?25)){0,4000}\x1b\[\?25h(?:\x1b\[\d+F\r?\n)?/g;
/** GitHub Actions' logs. `gh run view --log` puts the job and the step first, and keeps each step's byte-order mark. */
const TIMESTAMP =
  /^(?:[^\t\r\n]{1,200}\t[^\t\r\n]{1,200}\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z (?:##\[(?:error|warning)\])?/gm;

/** Returns a program's output as a terminal would show it, without escape codes or overwritten text. */
export function plainOutput(output: string): string {
  const text = output
    .replace(REDRAWN, "")
    .replace(ESCAPES, "")
    .replace(TIMESTAMP, "")
    .replace(/^\ufeff/, "")
    .toWellFormed();
  if (!text.includes("\r")) return text;
  if (!text.includes("\n")) return text.replaceAll("\r", "\n");
  return text
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
}
