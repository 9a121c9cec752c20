import type { Span } from "../../spans.js";
import { type Disguise, disguise, padded } from "../masks.js";

const blank = (text: string): string => text.replace(/[^\n]/g, " ");
const TYPE_NAME = String.raw`[A-Z$][\w$.]{0,100}(?:<(?:[^<>\n]|<[^<>\n]{0,200}>){0,200}>)?`;

/** Flow syntax that TypeScript lacks and that a pattern can find. */
const DISGUISES: readonly Disguise[] = [
  // The bars of an exact object type.
  [/(?<=\{)\||\|(?=\})/g, blank],
  [/(?<=\bopaque type \w{1,80}(?:<[^\n]{1,80}>)?):[^=;\n]+(?==)/g, blank],
  [/\bopaque(?= type )|\bdeclare(?= export )|%checks\b|(?<=\w)<>/g, blank],
  [/(?<=^(?:export (?:default )?)?)component(?= [A-Z]\w*[(<])/gm, padded("function")],
  [/(?<=\) )renders[?*]? [\w.]+(?= \{)/g, blank],
  // An inline interface, a nullable function, and the type of a loop variable.
  [
    /(?<=[:=] )interface(?= \{)|(?<=: )\?(?=\()|(?<=\bfor \((?:const|let|var) \w{1,80}):[^\n;=]{1,80}?(?= (?:of|in) )/g,
    blank,
  ],
  // Variance signs.
  [
    /(?<=^[ \t]{0,80}|[{,;] {0,2}|static )[+-](?=[\w$]+\??:|\[)|(?<=<|, |^[ \t]{0,80})[+-](?=[A-Z]\w*(?:[,>:]| =))/gm,
    blank,
  ],
  // The spread of a type, and the dots of an inexact object type.
  [
    new RegExp(String.raw`\.\.\.(?:(?:typeof )?${TYPE_NAME})?(?:[,;]|(?=\s{0,80}\}))(?<!=\{\.\.\.)`, "g"),
    blank,
  ],
  // A function type whose only parameter has no name or parentheses.
  [
    new RegExp(
      String.raw`(?<=\w\??: \??|= )(?=\w\w)(?:${TYPE_NAME}|string|number|boolean|mixed|any)(?= =>)`,
      "g",
    ),
    padded("()"),
  ],
];

const SKIPPED = String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.){0,999}"|'(?:[^'\\\n]|\\.){0,999}'|\x60[^\x60]*\x60`;
/** A `<` counts as a bracket when it follows a name, or starts type parameters with a bound. */
const TOKEN = new RegExp(
  String.raw`${SKIPPED}|=>|\?[?.:]|(?<=[\w$])<(?![<= /])|<(?=\s{0,80}[A-Z]\w*[:,])|[()[\]{}>:,]|(?<=\s)\?(?=\s)|(?<= )=(?= )`,
  "g",
);
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };
/** Matches the text before a function's parameters or a call's arguments. */
const CALLEE =
  /(?:(?<![\w$])(?!(?:return|await|yield|default|typeof|in|of|case|throw|else)\b)[\w$]+\*? ?|[\])]|(?<!=)>)$/;
/** Matches a type that cannot be read as a parameter's name. */
const UNNAMED_PARAMETER = /^\s*(?:\.\.\.)?(?:[?"'({]|typeof |void\b|null\b|[\w$]+\s*(?:[<|&.[]|=>))/;

/** One comma-separated item inside brackets. */
interface Item {
  start: number;
  /** The offsets of the item's type annotation and of its default value. */
  colon?: number;
  equals?: number;
  /** How many conditional expressions are still waiting for their colon. */
  conditions: number;
}

interface Group {
  opener: string;
  start: number;
  items: Item[];
}

/** Rewrites Flow so that it parses as TypeScript. */
export function maskFlow(source: string): string {
  const text = disguise(source, DISGUISES);
  const result = text.split("");
  const write = ({ start, end }: Span, replacement = ""): void => {
    for (let at = start; at < end; at++) if (text[at] !== "\n") result[at] = replacement[at - start] ?? " ";
  };
  const open: Group[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    // A comparison without spaces looks like an open bracket until an outer bracket closes.
    while (/^[)\]}]$/.test(token) && open.at(-1)?.opener === "<") open.pop();
    const group = open.at(-1);
    const item = group?.items.at(-1);
    if (Object.hasOwn(CLOSERS, token))
      open.push({ opener: token, start: index, items: [{ start: index + 1, conditions: 0 }] });
    else if (!group || !item) continue;
    else if (token === ",") group.items.push({ start: index + 1, conditions: 0 });
    else if (token === "?") item.conditions++;
    else if (token === "=") item.equals ??= index;
    else if (token === ":" && item.conditions > 0) item.conditions--;
    else if (token === ":" || token === "?:") item.colon ??= index;
    else if (token === CLOSERS[group.opener]) {
      open.pop();
      for (const [span, replacement] of changesIn(text, group, index)) write(span, replacement);
    }
  }
  return result.join("");
}

/** Yields the edits that hide type parameter bounds, the types of casts and unnamed parameters. */
function* changesIn(
  text: string,
  { opener, start, items }: Group,
  close: number,
): Generator<[Span, string?]> {
  const after = text.slice(close + 1, close + 80);
  const isArrow = /^\s*=>/.test(after);
  const isCast =
    !isArrow && !/^(?::|\s*\{)/.test(after) && !CALLEE.test(text.slice(Math.max(0, start - 40), start));
  for (const [at, item] of items.entries()) {
    const end = (items[at + 1]?.start ?? close + 1) - 1;
    const { colon, equals } = item;
    if (opener === "<" && colon !== undefined) yield [{ start: colon, end: equals ?? end }];
    if (opener !== "(") continue;
    if (isCast && colon !== undefined) yield [{ start: colon, end }];
    const unnamed = isArrow && colon === undefined && equals === undefined;
    const written = unnamed ? text.slice(item.start, Math.min(end, item.start + 200)) : "";
    // Braces are usually a destructuring pattern, unless they contain syntax that only a type has.
    if (UNNAMED_PARAMETER.test(written) && (!/^\s*\{/.test(written) || /[?<|]|: [a-z]+\[/.test(written)))
      yield [{ start: item.start + written.search(/\S/), end }, "_"];
  }
}
