import type { Outline, SymbolKind } from "../../../core/outline.js";
import type { Reader } from "../../grammar.js";
import { braces } from "../../notation.js";
import { operationKey } from "../../rpc-keys.js";
import { SchemaFile } from "../schema-file.js";

export const graphql: Reader = {
  name: "graphql",
  language: "graphql",
  extensions: [".graphql", ".graphqls", ".gql"],
  notation: { ...braces({ end: "", isListed: () => false }), comment: (text) => `# ${text}` },
  read: async (text) => readDocument(new SchemaFile(text, TOKEN)),
};

/** A string at the start of a line is a description, which counts as a comment. */
const TOKEN =
  /(#.*|"""[\s\S]*?(?:"""|$)|(?<=(?:^|\n)[ \t]{0,80})".*"(?=[ \t]*\n))|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\.\.\.|[@$]?\w+|\S/g;
const KINDS = new Map<string, SymbolKind>([
  ["type", "class"],
  ["input", "class"],
  ["interface", "interface"],
  ["enum", "enum"],
  ["union", "type"],
  ["scalar", "type"],
  ["directive", "macro"],
  ["schema", "block"],
  ["query", "function"],
  ["mutation", "function"],
  ["subscription", "function"],
  ["fragment", "variable"],
]);
const ROOT = /^(?:Root)?(Query|Mutation|Subscription)(?:Root|Type)?$/;
const BUILT_IN = /^(?:String|Int|Float|Boolean|ID)$/;
/** The tokens that can precede a type's name. */
const BEFORE_TYPE = /^(?:[:[=|&]|implements|on)$/;

function readDocument(file: SchemaFile): Outline {
  const { length } = file.tokens;
  for (let from = 0, to = 0; from < length; from = to) {
    const at = file.textAt(from) === "extend" ? from + 1 : from;
    const word = file.textAt(at) === "{" ? "query" : file.textAt(at);
    // The token after the keyword is a name, even if it is spelled like a keyword.
    let body = file.textAt(at) === "{" ? at : at + (/^\w/.test(file.textAt(at + 1)) ? 2 : 1);
    while (body < length && file.textAt(body) !== "{" && !startsDefinition(file, body))
      body = file.after(body);
    const hasBody = file.textAt(body) === "{";
    to = Math.min(length, hasBody ? file.after(body) : body);
    const kind = KINDS.get(word);
    if (!kind) {
      file.fail(from);
      continue;
    }
    const name = (body > at + 1 && /^@?(\w+)/.exec(file.textAt(at + 1))?.[1]) || word;
    const index = file.add({ name, kind }, { from, body: Math.max(body, from + 1), to });
    const isOperation = kind === "function" || kind === "variable";
    if (at > from) file.send("schema-type", name, at);
    else if (kind !== "function" && kind !== "block")
      file.handle("schema-type", word === "fragment" ? `...${name}` : name, index);
    sendTypes(file, from, isOperation ? body : to);
    if (isOperation) readSelections(file, body + 1, to - 1, word);
    else if (hasBody && kind !== "block") readFields(file, body + 1, to - 1, index);
  }
  for (const symbol of file.symbols)
    if (symbol.doc?.startsWith('"')) symbol.doc = symbol.doc.replace(/^"{1,3}|"{1,3}$/g, "").trim();
  return file.outline();
}

function startsDefinition(file: SchemaFile, at: number): boolean {
  return (
    (KINDS.has(file.textAt(at)) || file.textAt(at) === "extend") && !BEFORE_TYPE.test(file.textAt(at - 1))
  );
}

function sendTypes(file: SchemaFile, from: number, to: number): void {
  for (let at = from + 1; at < to; at++) {
    const name = file.textAt(at);
    if (/^[A-Z]/.test(name) && !BUILT_IN.test(name) && BEFORE_TYPE.test(file.textAt(at - 1)))
      file.send("schema-type", name, at);
  }
}

function readFields(file: SchemaFile, start: number, end: number, container: number): void {
  const root = ROOT.exec(file.symbols[container]?.name ?? "")?.[1];
  for (let from = start, to = start; from < end; from = to) {
    const name = file.textAt(from);
    to = file.after(from);
    if (!/^\w/.test(name)) continue;
    const kind = root || file.textAt(to) === "(" ? "method" : "property";
    if (file.textAt(to) === "(") to = file.after(to);
    if (file.textAt(to) === ":") to = file.after(to + 1);
    while (/^[!@(]/.test(file.textAt(to))) to = file.after(to);
    const index = file.add({ name, kind, container }, { from, body: to, to });
    if (root) file.handle("schema", operationKey(root, name), index);
  }
}

/** An operation runs the resolvers of its outermost fields, and can name fragments at any depth. */
function readSelections(file: SchemaFile, start: number, end: number, operation: string): void {
  for (let at = start; at < end; at++) {
    if (file.textAt(at) !== "...") continue;
    if (file.textAt(at + 1) === "on") file.send("schema-type", file.textAt(at + 2), at);
    else file.send("schema-type", `...${file.textAt(at + 1)}`, at);
  }
  for (let at = start; at < end && operation !== "fragment"; at = file.after(at)) {
    const name = file.textAt(at);
    if (!/^\w/.test(name) || file.textAt(at + 1) === ":" || /^(?:\.\.\.|on)$/.test(file.textAt(at - 1)))
      continue;
    for (const channel of ["rpc", "schema"] as const) file.send(channel, operationKey(operation, name), at);
  }
}
