import type { Grammar } from "../../grammar.js";
import { importAt, importedName } from "../nodes.js";
import { enclosing } from "../notations.js";

export const ocaml: Grammar = {
  name: "ocaml",
  language: "ocaml",
  extensions: [".ml"],
  parser: "src/outline/languages/ocaml/parser.wasm.gz",
  queries: ["ocaml/outline.scm", "ocaml/uses.scm"],
  copyright: "2020 Max Brunsfeld and Pieter Goetschalckx",
  notation: enclosing(
    (text) => `(* ${text} *)`,
    ({ kind, signature }) => {
      if (kind === "enum") return [signature.endsWith("+") ? "=" : " ="];
      if (/\b(?:struct|sig|object)$/.test(signature)) return ["", "end"];
      return signature.endsWith("{") ? ["", "}"] : undefined;
    },
  ),
  rules: {
    // An interface file may hide any name, which the outline of this file cannot know.
    isExported: ({ name }) => !name.startsWith("_"),
    readImports: (path) => [importAt(path, path.text, [importedName("*")])],
    syntax: {
      word: /[\p{L}_][\p{L}\p{N}_']*/uy,
      accessor: /(?<=[\w')])[.#](?=[\p{L}_])/uy,
      self: [],
      base: [],
    },
  },
};

export const ocamlInterface: Grammar = {
  ...ocaml,
  name: "ocaml-interface",
  extensions: [".mli"],
  parser: "src/outline/languages/ocaml/interface.wasm.gz",
};
