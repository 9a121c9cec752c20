import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { placesOf } from "./clients.js";
import type { ClientName } from "./names.js";
import { readOrEmpty } from "./text-file.js";

/** Matches the line with which Claude Code and Gemini CLI import the instructions that all agents share. */
const IMPORTS_SHARED = /(^|\s)@(\.\.?\/)?AGENTS\.md(?![\w/])/;

/** Lists the file that a client reads now, followed by the others that an earlier set-up may have edited. */
export function instructionFiles(name: ClientName, root: string | undefined): string[] {
  const usual = placesOf(name, root).instructions;
  const candidates = (name === "gemini" && geminiFiles(root)) || usual;
  const own = candidates.find((file) => existsSync(file)) ?? candidates.at(-1);
  if (own === undefined) return [];
  const read =
    root !== undefined && IMPORTS_SHARED.test(readOrEmpty(own, root)) ? join(root, "AGENTS.md") : own;
  return [...new Set([read, ...candidates, ...usual])];
}

/** Gemini CLI's settings may name other instruction files. The project's settings take precedence over the user's. */
function geminiFiles(root: string | undefined): string[] | undefined {
  const folder = root ?? dirname(placesOf("gemini", undefined).config);
  for (const scope of new Set([root, undefined])) {
    const named: unknown = parse(readOrEmpty(placesOf("gemini", scope).config, scope))?.context?.fileName;
    const names = [named].flat().filter((name) => typeof name === "string" && /^[\w.-]+\.md$/i.test(name));
    if (names.length > 0) return names.map((name) => join(folder, String(name)));
  }
  return undefined;
}
