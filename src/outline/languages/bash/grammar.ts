import type { Node } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { fieldText, importAt, importedName } from "../nodes.js";
import { mask } from "./mask.js";

export const bash: Grammar = {
  name: "bash",
  language: "shell",
  extensions: [".sh", ".bash", ".zsh", ".ksh", ".bats", ".bash_profile", ".bashrc", ".zshrc"],
  queries: ["bash/outline.scm", "bash/uses.scm"],
  copyright: "2017 Max Brunsfeld",
  notation: {
    comment: (text) => `# ${text}`,
    line: ({ kind, signature }) => (kind === "function" ? `${signature} { … }` : signature),
    close: () => undefined,
  },
  rules: {
    // A script that sources this one sees all that it defines.
    isExported: () => true,
    readImports,
    mask,
    syntax: {
      // A command's name can contain punctuation, which would end a variable's name.
      word: /(?<=\$|\$\{[#!]?)[A-Za-z_]\w*|[\p{L}_][\p{L}\p{N}_]*(?:[-:.]{1,2}[\p{L}\p{N}_]+)*/uy,
      // Nothing has members.
      accessor: /(?:)/y,
      self: [],
      base: [],
      hoists: true,
    },
  },
};

/** The usual ways to say "the folder of this script", without their quotes. */
const OWN_FOLDER =
  /^(?:\$\(dirname (?:-- )?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%\/\*\})\//;

function readImports(command: Node): Import[] {
  const path = (fieldText(command, "argument") ?? "").replace(/["']/g, "");
  const source = path.replace(OWN_FOLDER, "./").replace(/^\.\/(?=\.\.\/)/, "");
  return [importAt(command, source, [importedName("*")])];
}
