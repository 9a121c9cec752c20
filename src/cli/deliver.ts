import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, RepobriefError } from "../core/errors.js";
import type { Streams } from "./terminal.js";

export interface Destination {
  output?: string;
  copy?: boolean;
}

/** Sends a result to a file, the clipboard or, failing any such wish, stdout. Gives lines that say where. */
export async function deliver(
  text: string,
  destination: Destination,
  stdout: Streams["stdout"],
): Promise<string[]> {
  const output = destination.output === "-" ? undefined : destination.output;
  const { copy } = destination;
  if (output === undefined && !copy) stdout.write(text);
  if (output !== undefined) {
    try {
      mkdirSync(dirname(output), { recursive: true });
      writeFileSync(output, text);
    } catch (error) {
      const message = `Cannot write ${output}: ${messageOf(error)}`;
      throw new RepobriefError("output_failed", message, "Name a file in a writable folder.");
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
