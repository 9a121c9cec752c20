import type { Node, QueryMatch } from "web-tree-sitter";
import type { Export, Import } from "../../../core/outline.js";
import type { Captures } from "../../captures.js";
import type { Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import type { Word } from "../../uses/words.js";
import { matchOf, readingWith } from "../matches.js";
import { childOfType, exportAt, importAt, importedName, unquote } from "../nodes.js";
import { hashComment } from "../notations.js";
import { mask } from "./mask.js";

const HAS_PARAM_BLOCK = /^\w+ \S+ ?\{ ?param\b/i;
const usual = braces({ end: "", isListed: () => false });
const SCOPE = /(?:global|script|local|private):/i;

export const powershell: Grammar = {
  name: "powershell",
  language: "powershell",
  extensions: [".ps1", ".psm1"],
  parser: "src/outline/languages/powershell/parser.wasm.gz",
  queries: ["powershell/outline.scm", "powershell/uses.scm"],
  copyright: "2023 Airbus CERT",
  notation: {
    ...usual,
    comment: hashComment,
    line: (symbol, setting) =>
      usual.line(symbol, setting) + (HAS_PARAM_BLOCK.test(symbol.signature) ? " … }" : ""),
  },
  rules: {
    isExported: ({ kind, signature }, { hasExportList }) =>
      kind === "function" || kind === "variable" ? !hasExportList : !/^(?:static )?hidden /i.test(signature),
    readImports,
    readExports,
    mask,
    refine: readingWith({ function: readFunction, assigned: readAssignment, field: readField }),
    refineWords,
    syntax: {
      // A word after a dash is a parameter or an operator, and is skipped.
      word: /\$(?:\w+:(?!:))?\w+|(?<![-\w])(?:(?:global|script):)?[A-Za-z_]\w*(?:-\w+)*/iy,
      accessor: /(?<=[\w)\]])(?:\.|::)(?=\w)/y,
      self: ["$this"],
      base: [],
      lead: /[[(\s]*/y,
      passing: ["new"],
    },
  },
};

/** Drops scope prefixes from names, and makes `[Cart]::new` a member of `Cart`. */
function refineWords(words: Word[], _captures: Captures, text: string): void {
  for (const [index, word] of words.entries()) {
    word.name = word.name.replace(SCOPE, "");
    const type = words[index - 1];
    if (type && text.startsWith("]::", word.start - 3)) [word.receiver, type.member] = [type, word];
  }
}

/** A `param` block is inside the braces, but still belongs to the signature. */
function readFunction(node: Node): QueryMatch[] {
  const name = childOfType(node, "function_name");
  const block = childOfType(node, "script_block");
  const parameters = block && childOfType(block, "param_block");
  const body = parameters
    ? (parameters.nextSibling ?? node.lastChild)
    : node.children.find(({ type }) => type === "{");
  // A function's help comment can be at the top of its body.
  const help = [node, block]
    .flatMap((each) => each?.namedChildren ?? [])
    .find(({ type }) => type === "comment");
  const inner = help?.text.startsWith("<#") ? help : undefined;
  const parts = { "definition.function": node, name, body, "comment.inner": inner };
  return name ? [matchOf(parts, name.text.replace(SCOPE, ""))] : [];
}

function readAssignment(node: Node): QueryMatch[] {
  const target = node.firstNamedChild;
  const [name] = target?.descendantsOfType("variable") ?? [];
  if (!name || !/^(?:\[[\w.[\]]+\] ?)?\$(?!env:|null$)[\w:]+$/i.test(target?.text ?? "")) return [];
  const value = node.childForFieldName("value");
  const isLocal = !/^\$(?:global|script):/i.test(name.text);
  const binding = isLocal ? { binding: name, "binding.value": value } : {};
  // A statement lies in a pipeline, which lies in a list.
  const isListed = !isLocal || node.parent?.parent?.parent?.type === "program";
  const definition = isListed
    ? { "definition.variable": node, assignment: node, name, value, hidden: value }
    : {};
  return [matchOf({ ...definition, ...binding }, name.text.replace(SCOPE, ""))];
}

/** A property is declared with a `$`, but accessed without it. */
function readField(node: Node): QueryMatch[] {
  const name = childOfType(node, "variable");
  const type = childOfType(node, "type_literal")?.firstNamedChild;
  const parts = { "definition.property": node, name, binding: name, "binding.type": type };
  return name ? [matchOf(parts, name.text.slice(1))] : [];
}

/**
 * Reads `. file`, `Import-Module` and `using module`. The mask has replaced a path's leading `$` with `_`.
 */
function readImports(command: Node): Import[] {
  const rest = command.text.replace(/^(?:\.|Import-Module|using\s+module)\s+(?:-Name\s+)?/i, "");
  const [file] =
    /[^\s"'()]+\.ps[md]?1\b/i.exec(rest) ?? /^["']?[A-Za-z][\w.-]*["']?(?=\s|$)/.exec(rest) ?? [];
  const source = file && unquote(file).replace(/^_(?=[\w:]+[\\/])/, "$");
  return source ? [importAt(command, source, [importedName("*")])] : [];
}

function readExports(command: Node): Export[] {
  const names = command.text.match(/(?<=[\s,'"(])[A-Za-z][\w-]*(?=[\s,'")]|$)/g) ?? [];
  return names.map((name) => exportAt(command, name));
}
