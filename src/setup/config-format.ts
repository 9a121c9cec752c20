import { isDeepStrictEqual } from "node:util";

export const SERVER_NAME = "repobrief";

export type ServerEntry = Readonly<Record<string, string | readonly string[]>>;

/** A file cannot be edited safely. The message completes the sentence "Left FILE alone: ". */
export class UneditableError extends Error {}

/** Edits the list of servers under `key` in a config file. An edit changes only the characters of repobrief's entry. */
export interface ConfigFormat {
  /** Throws `UneditableError` for a syntax error. */
  parse(text: string): unknown;
  /** Adds the entry to a text that lacks it. */
  add(text: string, key: string, entry: ServerEntry): string;
  /** Removes the entry from a text that has it, together with any list that becomes empty. */
  remove(text: string, key: string): string;
}

/** Formats an entry's value in syntax that is valid in both JSON and TOML. */
export function formatValue(value: string | readonly string[]): string {
  return typeof value === "string" ? JSON.stringify(value) : `[${value.map(formatValue).join(", ")}]`;
}

type Table = Record<string, unknown>;

function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Splits a config file into repobrief's entry and everything else. */
function readConfig(format: ConfigFormat, text: string, key: string): { entry: unknown; rest: Table } {
  // Cloning gives plain objects, whichever parser made them, so that they compare as equal.
  const document = structuredClone(format.parse(text));
  if (!isTable(document)) throw new UneditableError("it does not hold an object");
  const { [key]: servers = {}, ...settings } = document;
  if (!isTable(servers)) throw new UneditableError(`its "${key}" does not hold servers by name`);
  const { [SERVER_NAME]: entry, ...others } = servers;
  return { entry, rest: { ...settings, [key]: others } };
}

export function entryIn(format: ConfigFormat, text: string, key: string): unknown {
  return readConfig(format, text, key).entry;
}

/** Sets the entry, or without one removes it. The result is parsed again, to prove that nothing else has changed. */
export function withEntry(format: ConfigFormat, text: string, key: string, entry?: ServerEntry): string {
  const before = readConfig(format, text, key);
  const without = before.entry === undefined ? text : format.remove(text, key);
  const edited = entry ? format.add(without, key, entry) : without;
  try {
    if (isDeepStrictEqual(readConfig(format, edited, key), { entry, rest: before.rest })) return edited;
  } catch (error) {
    if (!(error instanceof UneditableError)) throw error;
  }
  throw new UneditableError(`its "${key}" is written in a form that cannot be edited safely`);
}
