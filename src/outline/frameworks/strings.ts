import { matchEnd } from "../spans.js";
import type { Expression, Text } from "./call.js";
import type { Source } from "./source.js";

/** A string's prefix, such as `f` or `$@`, and its quote. */
const OPENING = /([rRfFuU]{0,2}|[$@]{1,2}|~[ps]|s)(["'`])/y;
const VARIABLE = /\$[A-Za-z_]\w*(?:->\w+)?/y;
/** No key is longer than this. */
const MAX_LENGTH = 400;

/** Returns the pattern that starts an interpolation in a string with this prefix and quote. */
function interpolationIn(language: string, prefix: string, quote: string): RegExp | undefined {
  if (/[fF$]/.test(prefix)) return /\{/y;
  if (quote === "`") return language === "go" ? undefined : /\$\{/y;
  if (quote !== '"') return undefined;
  if (language === "ruby" || language === "elixir") return /#\{/y;
  if (language === "php") return /\{(?=\$)|(?=\$\w)/y;
  return language === "kotlin" || prefix === "s" ? /\$\{|(?=\$\w)/y : undefined;
}

/**
 * Parses the string at an offset, if a short string starts there. `read` parses the interpolated expressions.
 */
export function readString(
  source: Source,
  language: string,
  start: number,
  read: (start: number, end: number) => Expression,
): Text | undefined {
  const { text } = source;
  OPENING.lastIndex = start;
  const [opening, prefix = "", quote = ""] = OPENING.exec(text) ?? [];
  if (opening === undefined) return undefined;
  const interpolation = interpolationIn(language, prefix, quote);
  const parts: Text["parts"] = [];
  let from = start + opening.length;
  for (let at = from; at < Math.min(text.length, start + MAX_LENGTH); ) {
    if (text[at] === quote)
      return { kind: "text", start, end: at + 1, parts: [...parts, text.slice(from, at)] };
    const inner = interpolation ? matchEnd(interpolation, text, at) : -1;
    if (inner < 0) {
      at += text[at] === "\\" ? 2 : 1;
      continue;
    }
    const isBare = inner === at;
    const end = isBare ? Math.max(at + 1, matchEnd(VARIABLE, text, at)) : source.after(inner - 1);
    // The `$` is part of a name only in PHP.
    const value = isBare ? read(language === "php" ? at : at + 1, end) : read(inner, end - 1);
    parts.push(text.slice(from, at), value);
    from = at = end;
  }
  return undefined;
}
