import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import type { Setting } from "../../notation.js";
import { childOfType, fieldText, importAt, importedName } from "../nodes.js";
import { addModelTypes } from "./models.js";

export const ruby: Grammar = {
  name: "ruby",
  language: "ruby",
  extensions:
    ".rb .rake .gemspec .ru .jbuilder .podspec .thor gemfile rakefile podfile fastfile vagrantfile guardfile capfile brewfile".split(
      " ",
    ),
  queries: ["ruby/outline.scm", "ruby/uses.scm"],
  copyright: "2016 Rob Rix",
  notation: { comment: (text) => `# ${text}`, line, close: () => "end" },
  rules: {
    isExported,
    readImports,
    refineWords: addModelTypes,
    ownerName: (text) => text.replace(/^::/, "").replaceAll("::", "."),
    syntax: {
      // A constant keeps its leading `::`, which makes it absolute.
      word: /(?:@@?|\$|(?<![\w)])::(?=\p{Lu}))?[\p{L}_][\p{L}\p{N}_]*(?:[?!](?![=\w@]))?/uy,
      accessor: /&?\.(?!\.)|(?<=[\w)])::/y,
      self: ["self", "@"],
      lead: /[(\s]*/y,
      passing: ["new", "freeze", "dup", "clone", "class"],
    },
  },
};

/** Matches a definition that is closed by `end` and needs no `do`. It may follow words such as `private`. */
const KEYWORD = /^(?:\w+ )*(?:def|class|module) /;

function line({ signature }: CodeSymbol, { members }: Setting): string {
  if (KEYWORD.test(signature)) return signature + { shown: "", hidden: "; … end", none: "; end" }[members];
  return signature + { shown: " do", hidden: " do … end", none: "" }[members];
}

function isExported({ kind, signature }: CodeSymbol, { visibility, container }: Declared): boolean {
  if (container && container.kind !== "block" && !container.exported) return false;
  if (/^(?:task|multitask|namespace)\b/.test(signature)) return false;
  const isOfClass = /^(?:\w+ )*def \w+\.|^define_singleton_method/.test(signature);
  if (visibility === "private_class_method") return !isOfClass;
  // `private` does not affect constants, classes or class methods.
  const isOfInstance = !isOfClass && (kind === "method" || /^(?:\w+ )*attr/.test(signature));
  return visibility === "private" ? !isOfInstance : visibility !== "private_constant";
}

/**
 * Everything that a file defines is in scope once it is loaded. `autoload` names the
 * one constant that it provides.
 */
function readImports(call: Node): Import[] {
  const values = call.childForFieldName("arguments");
  const method = fieldText(call, "method");
  const path = values?.lastNamedChild?.firstNamedChild?.text ?? "";
  const constant = values && childOfType(values, "simple_symbol")?.text.slice(1);
  const isBare = method === "require_relative" && !/^\.{0,2}\//.test(path);
  return [importAt(call, isBare ? `./${path}` : path, [importedName(constant ?? "*")])];
}
