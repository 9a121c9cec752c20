import { parse, TomlError } from "smol-toml";
import { type ConfigFormat, formatValue, SERVER_NAME, UneditableError } from "./config-format.js";
import { appendParagraph, cutParagraph } from "./paragraphs.js";

/**
 * The entry is a table at the end of the file. It has no markers around it, because Codex would put its own tables
 * between them.
 */
export const TOML_CONFIG: ConfigFormat = {
  parse(text): unknown {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw new UneditableError(`line ${error.line} is not valid TOML`, { cause: error });
    }
  },

  add(text, key, entry): string {
    const pairs = Object.entries(entry).map(([name, value]) => `${name} = ${formatValue(value)}`);
    return appendParagraph(text, [`[${key}.${SERVER_NAME}]`, ...pairs]);
  },

  remove: (text, key) =>
    ownTables(text, key).reduceRight((rest, { start, end }) => cutParagraph(rest, start, end), text),
};

/**
 * Locates the entry's table and its sub-tables, such as `env`. Comments after a table's last value belong to what
 * follows.
 */
function ownTables(text: string, key: string): { start: number; end: number }[] {
  const ownHeader = new RegExp(`^\\s*\\[+\\s*["']?${key}["']?\\s*\\.\\s*["']?${SERVER_NAME}["']?\\s*[.\\]]`);
  const tables: { start: number; end: number }[] = [];
  let open: { start: number; end: number } | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (/^\s*\[/.test(line)) {
      open = ownHeader.test(line) ? { start: index, end: index } : undefined;
      if (open) tables.push(open);
    }
    if (open && !/^\s*(#|$)/.test(line)) open.end = index + line.length;
  }
  return tables;
}
