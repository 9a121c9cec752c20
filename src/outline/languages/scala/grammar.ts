import type { CodeSymbol } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces, type Notation } from "../../notation.js";
import { withParameterProperties } from "../constructors.js";
import { simpleTypeName } from "../dotted.js";
import { reexports } from "../nodes.js";
import { readImports } from "./imports.js";
import { mask } from "./mask.js";

// Braces are valid in both Scala 2 and Scala 3.
const plain = withParameterProperties(
  braces({ end: "", isListed: () => false, isWhole: () => true }),
  (parameter, { signature, name }) => /\bva[lr] /.test(parameter) || signature.includes(`case class ${name}`),
);

const notation: Notation = {
  ...plain,
  // A case class's parameter needs `val` when it is shown as a member.
  line: (symbol, setting) =>
    (symbol.signature.startsWith(`${symbol.name}:`) ? "val " : "") + plain.line(symbol, setting),
};

export const scala: Grammar = {
  name: "scala",
  language: "scala",
  extensions: [".scala", ".sbt"],
  parser: "node_modules/tree-sitter-scala/tree-sitter-scala.wasm",
  queries: ["scala/outline.scm", "scala/uses.scm"],
  copyright: "2018 Max Brunsfeld and GitHub",
  notation,
  rules: {
    isExported,
    readImports,
    readExports: (node) => readImports(node).flatMap(reexports),
    ownerName: simpleTypeName,
    mask,
    syntax: {
      word: /`[^`\n]{1,200}`|(?!_\W)[\p{L}_][\p{L}\p{N}_$]*/uy,
      lead: /(?:[(\s]|=>|new\b)*/y,
      passing: ["copy"],
    },
  },
};

function isExported(_symbol: CodeSymbol, { visibility, container, isOwnerExported }: Declared): boolean {
  const isTopLevel = !container || (container.kind === "block" && container.container === undefined);
  return (isTopLevel || isOwnerExported) && !visibility?.startsWith("private");
}
