import type { Lines } from "../../../text/lines.js";
import type { Unit } from "../../breaks.js";

// These functions find the keys or rules whose values span several lines. A comment belongs
// to the key or rule below it.

const QUOTED = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?`;
const BLOCK_COMMENT = String.raw`\/\*[\s\S]*?(?:\*\/|$)`;
const JSON_TOKEN = new RegExp(String.raw`${QUOTED}|${BLOCK_COMMENT}|\/\/.*|[[\]{},]`, "g");
const CSS_TOKEN = new RegExp(String.raw`${QUOTED}|${BLOCK_COMMENT}|(?<![:(\w])\/\/.*|[{};]`, "g");
const TOML_TOKEN =
  /"""[\s\S]*?(?:"""|$(?![\s\S]))|'''[\s\S]*?(?:'''|$(?![\s\S]))|^[ \t]*\[\[?([^[\],\n]+)\]\]?[ \t]*(?:#.*)?$/gm;

export function jsonUnits(lines: Lines): Unit[] {
  return bracketUnits(lines, JSON_TOKEN).flatMap((unit) =>
    // The outermost brackets are the file itself.
    unit.depth === 0 ? [] : { ...unit, depth: unit.depth - 1 },
  );
}

export function cssUnits(lines: Lines): Unit[] {
  return bracketUnits(lines, CSS_TOKEN);
}

/**
 * A unit runs from the first text after a separator or bracket to the end of the
 * bracketed value that follows.
 */
function bracketUnits(lines: Lines, tokens: RegExp): Unit[] {
  const { text } = lines;
  const units: Unit[] = [];
  const open: number[] = [];
  let from = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token.length > 1 || /["']/.test(token)) continue;
    if ("[{".includes(token)) {
      // The rest of the previous line, such as a trailing comment, is not part of the unit.
      const lineEnd = from === 0 ? 0 : Math.max(0, text.slice(from, index).indexOf("\n"));
      open.push(lines.lineAt(from + lineEnd + text.slice(from + lineEnd, index + 1).search(/\S/)));
    }
    const startLine = "]}".includes(token) ? open.pop() : undefined;
    if (startLine !== undefined && startLine < lines.lineAt(index))
      units.push({ startLine, endLine: lines.lineAt(index), depth: open.length });
    from = index + 1;
  }
  return units;
}

export function tomlUnits(lines: Lines): Unit[] {
  const starts = Array.from(lines.text.matchAll(TOML_TOKEN)).flatMap(({ 1: table, index }) =>
    table === undefined ? [] : withComment(lines, lines.lineAt(index)),
  );
  return starts.map((startLine, at) => ({
    startLine,
    endLine: (starts[at + 1] ?? lines.count + 1) - 1,
    depth: 0,
  }));
}

export function yamlUnits(lines: Lines): Unit[] {
  const units: Unit[] = [];
  const open: { line: number; indent: number }[] = [];
  /** The last line with content, and the indent beyond which lines belong to a block scalar. */
  let [last, scalarIndent] = [0, Number.POSITIVE_INFINITY];
  const closeTo = (indent: number): void => {
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      open.pop();
      if (last > top.line)
        units.push({ startLine: withComment(lines, top.line), endLine: last, depth: open.length });
    }
  };
  for (const [at, row] of lines.text.split("\n").entries()) {
    const column = row.search(/\S/);
    if (column > scalarIndent) last = at + 1;
    if (column < 0 || column > scalarIndent || row[column] === "#") continue;
    // A document encloses its keys, and a list item may have the same indent as its key.
    const indent = /^---(?:\s|$)/.test(row) ? -1 : column + (row[column] === "-" ? 0.5 : 0);
    closeTo(indent);
    open.push({ line: at + 1, indent });
    scalarIndent = /[:-] [|>][-+\d]{0,2}\s*$/.test(row.slice(-80))
      ? row.search(/[^\s-]/)
      : Number.POSITIVE_INFINITY;
    last = at + 1;
  }
  closeTo(-1);
  return units;
}

/** Returns the first of the `#` lines directly above a line, or the line itself. */
function withComment(lines: Lines, line: number): number {
  let first = line;
  while (first > 1 && /^\s*#/.test(lines.slice({ startLine: first - 1, endLine: first - 1 }))) first--;
  return first;
}
