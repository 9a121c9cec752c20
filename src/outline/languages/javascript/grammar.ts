import type { CodeSymbol } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { readExports } from "./exports.js";
import { markNested } from "./factories.js";
import { readImports } from "./imports.js";
import { maskAliases, maskJsx } from "./masks.js";

export const javascript: Grammar = {
  name: "javascript",
  language: "javascript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  queries: [
    "javascript/shared.scm",
    "javascript/uses.scm",
    "javascript/outline.scm",
    "javascript/jsx.scm",
    "javascript/chunks.scm",
    "javascript/jsx-chunks.scm",
  ],
  fallback: {
    grammar: "flow",
    signs:
      /@(?:no)?flow\b|^(?:import type(?:of)? |(?:export )?(?:opaque )?type \w+(?:<| =))|\bfunction \w+\(\w+\??: /m,
  },
  copyright: "2014 Max Brunsfeld",
  notation: braces({
    isListed: (_symbol, container) => ["enum", "variable", "block"].includes(container?.kind ?? ""),
    isWhole: ({ kind, signature }) => kind === "module" && signature.endsWith('"'),
  }),
  rules: {
    isExported,
    readImports,
    readExports,
    ownerName,
    refine: markNested,
    mask: (text) => maskAliases(maskJsx(text)),
    syntax: {
      word: /[#\p{L}_$][\p{L}\p{N}_$]*/uy,
      hoists: true,
      // Angular's `inject(Cart)` gives a `Cart`.
      lead: /(?:[:(|\s]|(?:new|await|readonly|typeof)\b|(?:TestBed\.)?inject\(|(?:Promise|Readonly|Partial|Required|NonNullable|(?:Readonly)?Array)<)*/y,
    },
  },
};

function isExported({ name, kind, parent }: CodeSymbol, declared: Declared): boolean {
  const { visibility, container, isOwnerExported } = declared;
  // A default export has a different name, so it is handled as an export list.
  if (parent === undefined) return visibility === "export";
  if (!isOwnerExported) return false;
  if (container?.kind === "module") return visibility === "export" || /\bdeclare /.test(container.signature);
  // A variable can also contain the locals of a function that computes it, and those are not members.
  const isMember = kind === "method" || kind === "property";
  return isMember && visibility !== "private" && !name.startsWith("#");
}

function ownerName(target: string): string | undefined {
  const owner = target.replace(/^(module\.)?exports(\.|$)/, "").replace(/(^|\.)prototype$/, "");
  return /^[\w$.]+$/.test(owner) && !/^(this|window|global|globalThis|self)$/.test(owner) ? owner : undefined;
}
