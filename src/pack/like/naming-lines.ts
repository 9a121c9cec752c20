import { isCallable, type LineRange, rangeOf } from "../../core/outline.js";
import { coversLine, mergeRanges } from "../../core/ranges.js";
import type { PackFile } from "../plan/pack-file.js";
import type { FeatureName } from "./feature-name.js";

/** The lines of a shared file that concern one feature. */
export interface NamingLines {
  /** The ranges, best first. */
  ranges: LineRange[];
  /** Whether the file has a multi-line definition that is named after the feature. */
  defines: boolean;
  /** Whether the file lists the feature among others of its kind. */
  lists: boolean;
  /** Whether the list is long and the file does little else with the feature. */
  onlyLists: boolean;
}

const [LINES_AROUND, MAX_LINE_LENGTH, MAX_DEFINITION_LINES, MAX_LINES] = [2, 300, 80, 40];
/** How many lines around an entry are searched for its siblings, since an entry may take several lines. */
const SIBLING_REACH = 12;
const [SHORT_LIST, LONG_LIST] = [2, 4];
const COMMENT = /^\s*(\/\/|\/?\*|# |<!--|--)/;

/** `linked` are the lines that the graph links to the feature's own files. */
export function namingLines(
  { lines, outline }: PackFile,
  name: FeatureName | undefined,
  linked: readonly number[],
): NamingLines {
  const textAt = (line: number): string => lines.slice({ startLine: line, endLine: line });
  const named = Array.from(name?.offsetsIn(lines.text) ?? [], (offset) => lines.lineAt(offset));
  const found = [...new Set([...named, ...linked])]
    .slice(0, MAX_LINES)
    .filter((line) => textAt(line).length <= MAX_LINE_LENGTH && !COMMENT.test(textAt(line)));
  const definitions = outline.symbols
    .filter(({ line, endLine }) => endLine > line && endLine - line < MAX_DEFINITION_LINES)
    .filter(
      (symbol) =>
        name?.isIn(symbol.name) && !isCallable(outline.symbols[symbol.container ?? -1]?.kind ?? "module"),
    )
    .map(rangeOf);
  const imports = new Set(outline.imports.map(({ line }) => line));
  for (const { line } of outline.exports) imports.delete(line);
  const siblingsOf = (line: number): number => {
    const shape = shapeOf(textAt(line));
    const [first, last] = [
      Math.max(1, line - SIBLING_REACH),
      Math.min(lines.all.endLine, line + SIBLING_REACH),
    ];
    let siblings = 0;
    for (let other = first; other <= last; other++)
      if (!found.includes(other) && shapeOf(textAt(other)) === shape) siblings++;
    return siblings;
  };
  const loose = found.filter((line) => !coversLine(definitions, line));
  const statements = loose.filter((line) => !imports.has(line));
  const entries = statements.filter((line) => siblingsOf(line) >= SHORT_LIST);
  const inLongLists = entries.filter((line) => siblingsOf(line) >= LONG_LIST);
  const around = (line: number): LineRange => ({
    startLine: Math.max(1, line - LINES_AROUND),
    endLine: Math.min(lines.all.endLine, line + LINES_AROUND),
  });
  const others = loose.filter((line) => !entries.includes(line));
  return {
    ranges: [entries.map(around), definitions, others.map(around)].flatMap(mergeRanges),
    defines: definitions.length > 0,
    lists: entries.length > 0,
    onlyLists: inLongLists.length > 0 && inLongLists.length * 2 >= statements.length,
  };
}

/** Reduces a line to its indentation and punctuation. */
function shapeOf(line: string): string {
  const text = line.slice(0, MAX_LINE_LENGTH).trimEnd();
  return text
    .replace(/"[^"]*"|'[^']*'/g, "w")
    .replace(/\w[\w -]*/g, "w")
    .replace(/,$/, "");
}
