import { existsSync, rmSync } from "node:fs";
import { extname } from "node:path";
import { RepobriefError } from "../core/errors.js";
import type { PackPart } from "../pack/split.js";
import { formatNumber } from "../text/wording.js";
import { checkDestination, type Destination, deliver, isEarlierPack } from "./deliver.js";
import type { Streams } from "./terminal.js";

/** Refuses the destinations that can take only one text. */
export function checkSplitDestination({ output, copy }: Destination): void {
  if (!copy && output !== "-") return;
  const message = `--split writes several files, so it cannot go with ${copy ? "--copy" : "-o -"}.`;
  throw new RepobriefError("invalid_request", message, "Name them with -o FILE, or print them with --json.");
}

/** Writes `pack.1.xml`, `pack.2.xml` and so on, and prints their names. Returns the lines for the summary. */
export async function deliverParts(
  parts: readonly PackPart[],
  { output, force }: Destination,
  stdout: Streams["stdout"],
): Promise<string[]> {
  const name = output ?? `repobrief-pack.${extensionFor(parts[0]?.text ?? "")}`;
  const extension = extname(name);
  const fileOf = (at: number): string =>
    `${name.slice(0, name.length - extension.length)}.${at + 1}${extension}`;
  // Every file is checked before the first is written, so that a refusal never leaves parts of two packs.
  for (const at of parts.keys()) checkDestination({ output: fileOf(at), force });
  const notes: string[] = [];
  for (const [at, { text, tokens }] of parts.entries()) {
    await deliver(text, { output: fileOf(at), force }, stdout);
    notes.push(`Wrote ${fileOf(at)}, of ${formatNumber(tokens)} tokens.`);
  }
  for (let at = parts.length; existsSync(fileOf(at)) && isEarlierPack(fileOf(at)); at++) {
    rmSync(fileOf(at));
    notes.push(`Removed ${fileOf(at)}, which an earlier pack had left.`);
  }
  stdout.write(parts.map((_, at) => `${fileOf(at)}\n`).join(""));
  return notes;
}

/** The format is read from the text, because it may have come from the settings, which only the service reads. */
function extensionFor(text: string): string {
  if (text.startsWith("<context>")) return "xml";
  return text.startsWith("=") ? "txt" : "md";
}
