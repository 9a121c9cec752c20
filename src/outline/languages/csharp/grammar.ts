import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces, type Notation } from "../../notation.js";
import { withParameterProperties } from "../constructors.js";
import { importOfPath } from "../dotted.js";
import { readNamespaces } from "../namespaces.js";
import { fieldText, importAt, importedName } from "../nodes.js";
import { mask } from "./mask.js";
import { markTypes } from "./types.js";

const plain = withParameterProperties(braces({ isWhole: isRecord }), (_parameter, type) => isRecord(type));

const notation: Notation = {
  ...plain,
  line: (symbol, setting) => {
    const line = plain.line(symbol, setting);
    if (symbol.kind !== "property") return line;
    // Joining lines drops the last accessor's semicolon, and no semicolon may follow a list of accessors.
    return line.replace(/(?<=\b[gs]et|\binit|=> …) \}/, "; }").replace(/(?<=^[^=]*\{.*[;}] \});$/, "");
  },
};

export const csharp: Grammar = {
  name: "c-sharp",
  language: "csharp",
  extensions: [".cs"],
  queries: ["csharp/outline.scm", "csharp/uses.scm"],
  copyright: "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors",
  notation,
  rules: {
    isExported,
    readImports,
    readNamespaces,
    refineWords: markTypes,
    mask,
    syntax: {
      // The grammar treats some keywords as names, so the pattern excludes them.
      word: /(?<![\p{L}\p{N}_])(?!(?:_|dynamic|nameof)\b)@?[\p{L}_][\p{L}\p{N}_]*/uy,
      base: ["base"],
      lead: /(?:[(\s]|(?:new|await|ref|readonly)\b|(?:Value)?Task<)*/y,
      passing: ["ConfigureAwait"],
    },
  },
};

function isRecord({ signature, name }: CodeSymbol): boolean {
  return ["record", "record class", "record struct"].some((words) => signature.includes(`${words} ${name}`));
}

function isExported(
  { signature }: CodeSymbol,
  { visibility, container, isOwnerExported }: Declared,
): boolean {
  if (container && !isOwnerExported) return false;
  if (visibility === undefined) return container?.kind === "interface" || container?.kind === "enum";
  // `private protected` is visible only inside the assembly.
  if (visibility === "protected") return !signature.includes("private protected ");
  return visibility === "internal" ? signature.includes("protected internal ") : visibility !== "private";
}

function readImports(node: Node): Import[] {
  const imports = readUsing(node);
  return node.firstChild?.type === "global" ? imports.map((each) => ({ ...each, isGlobal: true })) : imports;
}

function readUsing(node: Node): Import[] {
  const target = node.namedChildren.findLast((child) => !child.isExtra);
  if (!target) return [];
  const path = target.text.replace(/^global::/, "");
  const alias = fieldText(node, "name");
  if (alias === undefined) return [importAt(node, path, [importedName("*")])];
  // An alias can also stand for a tuple, an array or a built-in type, which no file declares.
  return /name$|^identifier$/.test(target.type) ? [importOfPath(node, path.split("<")[0] ?? "", alias)] : [];
}
