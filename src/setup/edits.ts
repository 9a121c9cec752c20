import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { entryIn, type ServerEntry, withEntry } from "./config-format.js";
import { withBlock } from "./instructions.js";
import { JSON_CONFIG } from "./json-config.js";
import { TOML_CONFIG } from "./toml-config.js";

/** Edits repobrief's part of one file. Each function throws `UneditableError` for a text that it cannot edit safely. */
export interface Edit {
  part: "server" | "instructions";
  add(text: string): string;
  remove(text: string): string;
  /** Whether the user has customised the part, in which case `add` keeps it. */
  isCustom(text: string): boolean;
}

export function serverEdit(file: string, key: string, entry: ServerEntry): Edit {
  const format = file.endsWith(".toml") ? TOML_CONFIG : JSON_CONFIG;
  const isCustom = (text: string): boolean => {
    const found = entryIn(format, text, key);
    return found !== undefined && !isDeepStrictEqual(found, entry) && !isReplaceable(found, entry);
  };
  return {
    part: "server",
    add: (text) =>
      isCustom(text) || isDeepStrictEqual(entryIn(format, text, key), entry)
        ? text
        : withEntry(format, text, key, entry),
    remove: (text) => withEntry(format, text, key),
    isCustom,
  };
}

/** Whether an earlier set-up wrote the entry with paths to Node and repobrief, and one of those no longer exists. */
function isReplaceable(found: unknown, entry: ServerEntry): boolean {
  const { command, args, ...rest } = Object(found) as Record<string, unknown>;
  const [script]: unknown[] = Array.isArray(args) ? args : [];
  return (
    Object.keys(rest).every((name) => name in entry) &&
    typeof command === "string" &&
    typeof script === "string" &&
    /dist[\\/]cli[\\/]main\.js$/.test(script) &&
    [command, script].some((path) => isAbsolute(path) && !existsSync(path))
  );
}

export function instructionsEdit(lines: readonly string[]): Edit {
  return {
    part: "instructions",
    add: (text) => withBlock(text, lines),
    remove: (text) => withBlock(text),
    isCustom: () => false,
  };
}
