import { MIN_PASTED_LENGTH } from "../../snapshot/features/layout.js";

const MAX_QUOTES = 20;
const MAX_PASTED_LINES = 500;
const MIN_QUOTE_LENGTH = 12;
const QUOTED = /"([^"\n]{1,300})"|“([^”\n]{3,300})”|`([^`\n]{3,300})`|(?<!\w)'([^'\n]{3,300})'(?!\w)/g;
const MESSAGE = /(?:error|exception|warning|panic|fatal|failed)\]?: +(.{10,300})/gi;
/** What a program fills into a message: quoted values, numbers, paths and anything in brackets. */
const FILLED_IN = /'[^']*'|"[^"]*"|`[^`]*`|<[^>]*>|\([^)]*\)|\[[^\]]*\]|\{[^}]*\}|\S*[\d/\\_]\S*|[:;]|\. /;

/** Extracts the quoted strings and the fixed parts of error messages, which the code may contain exactly. */
export function quotesIn(body: string): string[] {
  const matches = [...body.matchAll(QUOTED)];
  const quoted = matches.map((match) => match.slice(1).find(Boolean) ?? "");
  // In a one-line query, double quotes ask for the exact text, however short it is.
  const asked = body.includes("\n") ? [] : matches.flatMap(([, text]) => (text?.trim() ? text : []));
  const messages = Array.from(body.matchAll(MESSAGE), ([, message = ""]) => message);
  const fixed = [...messages, ...quoted]
    .flatMap((text) => text.split(FILLED_IN))
    .map((text) => text.trim().replace(/[.,!]$/, ""))
    .filter((text) => text.length >= MIN_QUOTE_LENGTH && /\S \S+ \S|[^\0-\x7f]/.test(text));
  return [...new Set([...asked, ...fixed])].slice(0, MAX_QUOTES);
}

/** Lists the lines that may have been pasted from code, without diff markers or line numbers. */
export function pastedLinesIn(body: string): Set<string> {
  const lines = body
    .split("\n")
    .map((line) => line.replace(/^(?:-*>? *\d+ (?:\| )?|[-+>] )/, "").trim())
    .filter((line) => line.length >= MIN_PASTED_LENGTH && !/^(import|from|use|using|#include)\b/.test(line));
  return new Set(lines.slice(0, MAX_PASTED_LINES));
}
