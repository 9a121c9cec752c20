import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { detectEncoding } from "../text/decode.js";
import { findSavedPack } from "../text/saved-pack.js";
import { printablePath } from "../text/wording.js";
import { MAX_FILE_BYTES, readPart } from "../workspace/file-bytes.js";
import { replaceFile } from "../workspace/replace-file.js";
import type { Streams } from "./terminal.js";

export interface Destination {
  output?: string;
  copy?: boolean;
  force?: boolean;
}

/** Refuses to replace a file that the user could not get back, such as the first match of a mistyped `-o *.py`. */
export function checkDestination({ output, force }: Destination): void {
  if (output === undefined || output === "-" || force || isReplaceable(output)) return;
  const message = `${printablePath(output)} exists and is not an earlier pack, so it was not replaced.`;
  throw new RepobriefError("output_failed", message, "Name another file after -o, or add --force.");
}

function isReplaceable(file: string): boolean {
  if (!existsSync(file)) return true;
  const stat = statSync(file);
  // A pipe or a device has nothing to lose.
  return !stat.isFile() || stat.size === 0 || isEarlierPack(file);
}

export function isEarlierPack(file: string): boolean {
  try {
    const bytes = readPart(realpathSync(file), 0, Math.min(statSync(file).size, MAX_FILE_BYTES));
    const encoding = detectEncoding(bytes);
    return encoding !== undefined && findSavedPack(bytes, encoding) === "whole";
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    // A file that cannot be read may hold anything, so it is not replaced.
    return false;
  }
}

/** Sends a result to a file or the clipboard, or by default to stdout. Returns the lines for the summary. */
export async function deliver(
  text: string,
  destination: Destination,
  stdout: Streams["stdout"],
): Promise<string[]> {
  const output = destination.output === "-" ? undefined : destination.output;
  const { copy } = destination;
  if (output === undefined && !copy) stdout.write(text);
  if (output !== undefined) {
    checkDestination(destination);
    try {
      mkdirSync(dirname(output), { recursive: true });
      replaceFile(output, text);
    } catch (error) {
      const message = `Cannot write ${output}: ${messageOf(error)}`;
      throw new RepobriefError(
        "output_failed",
        message,
        "Name a file in a writable folder, on a disk with room.",
      );
    }
  }
  if (copy) {
    try {
      await (await import("tinyclip")).writeText(text);
    } catch (error) {
      const hint = "On Linux, install wl-clipboard or xclip. Without a desktop, use -o FILE.";
      throw new RepobriefError("output_failed", `Cannot copy to the clipboard: ${messageOf(error)}`, hint);
    }
  }
  return [
    ...(output === undefined ? [] : [`Wrote ${output}.`]),
    ...(copy ? ["Copied to the clipboard."] : []),
  ];
}
