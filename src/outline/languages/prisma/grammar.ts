import type { Handler } from "../../../core/endpoints.js";
import type { CodeSymbol, Outline, SymbolKind } from "../../../core/outline.js";
import { Lines } from "../../../text/lines.js";
import { indentOf } from "../../breaks.js";
import { chunkCode } from "../../code-chunks.js";
import type { Reader } from "../../grammar.js";
import type { Mark } from "../../marks.js";
import { braces } from "../../notation.js";
import { addDoc, symbolAt } from "../../read-symbol.js";
import type { Span } from "../../spans.js";
import { modelKey, tableKey } from "../../table-keys.js";
import { type Mention, usesOf, withEndpoints } from "../../uses/mentions.js";

export const prisma: Reader = {
  name: "prisma",
  language: "prisma",
  extensions: [".prisma"],
  notation: braces({ end: "", isListed: () => false, isWhole: ({ kind }) => kind === "block" }),
  read: async (text) => readSchema(new Lines(text)),
};

const KINDS: Record<string, SymbolKind> = {
  model: "class",
  view: "class",
  type: "interface",
  enum: "enum",
  datasource: "module",
  generator: "module",
};
const HEADER = new RegExp(String.raw`^(${Object.keys(KINDS).join("|")})\s+([\p{L}\p{N}_-]+)\s*\{`, "u");
const MEMBER = /^(@@[\w.]+|[\p{L}\p{N}_]+)(?:\s+(([\p{L}\p{N}_]+)(?:\[\]|\?)?))?/u;
const SCALAR = /^(?:String|Boolean|Int|BigInt|Float|Decimal|DateTime|Json|Bytes|Unsupported)$/;
const STRING_OR_COMMENT = /"(?:[^"\\\n]+|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** One line without its comments. Prisma allows only one declaration on a line. */
interface Row extends Span {
  code: string;
  comments: Span[];
}

function readSchema(lines: Lines): Outline {
  const outline: Outline = { symbols: [], imports: [], exports: [], chunks: [] };
  const { symbols } = outline;
  const marks: Mark[] = [];
  const mentions: Mention[] = [];
  const handlers: Handler[] = [];
  const fail = (row: Row): void => {
    outline.problem ??= `syntax error at line ${lines.lineAt(row.start)}`;
  };

  for (const [head, ...rows] of blocksOf(lines)) {
    const [header, keyword = "", name = ""] = HEADER.exec(head.code) ?? [];
    const last = rows.at(-1) ?? head;
    if (!header || !last.code.endsWith("}")) fail(head);
    const kind = KINDS[keyword];
    if (!kind) continue;
    const exported = kind !== "module";
    const span = { start: head.start, end: last.end };
    const block = symbolAt(lines, span, { name, kind, signature: `${keyword} ${name}`, exported });
    const container = symbols.push(addDoc(block, lines, head.comments)) - 1;
    marks.push({ startLine: block.line, endLine: block.endLine, type: exported ? "schema" : "config" });
    if (exported) outline.exports.push({ name, line: block.line });
    if (kind === "class") {
      const table =
        rows.map(({ code }) => /^@@map\((?:name: *)?"(\w+)/.exec(code)?.[1]).find(Boolean) ?? name;
      for (const key of [modelKey(name), tableKey(table)])
        handlers.push({ channel: "table", key, line: block.line, to: [block.name] });
    }

    for (const row of rows) {
      const [, field, type, typeName] = MEMBER.exec(row.code) ?? [];
      if (!field) continue;
      const member: CodeSymbol = symbolAt(lines, row, {
        name: field,
        kind: field.startsWith("@@") ? "block" : "property",
        signature: row.code,
        exported,
      });
      member.container = container;
      if (member.kind === "property") member.parent = block.name;
      if (type) member.type = type;
      if (typeName && !SCALAR.test(typeName))
        mentions.push({ names: [typeName], line: member.line, role: "use" });
      symbols.push(addDoc(member, lines, row.comments));
    }
  }
  return {
    ...outline,
    uses: withEndpoints(usesOf(mentions), { handlers }),
    chunks: chunkCode(lines, symbols, { marks }),
  };
}

/** Returns the rows of each block. An unclosed block ends before the next one. */
function blocksOf(lines: Lines): [Row, ...Row[]][] {
  const blank = (text: string): string => (text.startsWith('"') ? text : text.replace(/[^\n]/g, " "));
  const bare = new Lines(lines.text.replace(STRING_OR_COMMENT, blank));
  const blocks: [Row, ...Row[]][] = [];
  let open: Row[] | undefined;
  let comments: Span[] = [];
  for (let line = 1; line <= lines.count; line++) {
    const code = bare.slice({ startLine: line, endLine: line }).trim();
    if (code === "") {
      if (lines.isBlank(line)) comments = [];
      else comments.push({ start: lines.offsetOf(line), end: lines.offsetOf(line + 1) - 1 });
      continue;
    }
    const start = lines.offsetOf(line) + indentOf(bare, line);
    const row: Row = { start, end: start + code.length, code, comments };
    comments = [];
    if (open && !HEADER.test(code)) open.push(row);
    else open = blocks[blocks.push([row]) - 1];
    if (code.endsWith("}")) open = undefined;
  }
  return blocks;
}
