import type { CodeSymbol } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { reexports } from "../nodes.js";
import { readImports } from "./imports.js";

export const rust: Grammar = {
  name: "rust",
  language: "rust",
  extensions: [".rs"],
  queries: ["rust/outline.scm", "rust/uses.scm", "rust/chunks.scm"],
  copyright: "2017 Maxim Sokolov",
  notation: braces({
    isListed: ({ kind }, container) =>
      kind === "property" && (container?.kind === "class" || container?.kind === "enum"),
    // Covers `struct Id(u32);`, `mod walk;` and a macro call that declares nothing.
    isWhole: ({ kind, signature }) =>
      kind === "class" || kind === "module" || (kind === "block" && /^[\w:]+!/.test(signature)),
  }),
  rules: {
    isExported,
    readImports,
    readExports: (node) => readImports(node).flatMap(reexports),
    ownerName,
    // The grammar knows neither `impl<>` nor the `safe` items of an `unsafe extern` block.
    mask: (text) => text.replace(/(?<=\bimpl)<>|\bsafe(?= fn | static )/g, (word) => " ".repeat(word.length)),
    syntax: {
      word: /(?:r#)?[\p{L}_][\p{L}\p{N}_]*/uy,
      accessor: /\.(?!\.)|::(?!<)/y,
      self: ["self", "Self"],
      base: [],
      lead: /(?:[&*(\s]|'\w+|(?:mut|const|dyn|impl)\b|(?:[\w:]*Result|Option|Box|Arc|Rc|Mutex|RefCell)<)*/y,
      passing: ["await", "unwrap", "expect", "clone", "as_ref", "as_mut", "lock", "borrow", "borrow_mut"],
    },
  },
};

function isExported(_symbol: CodeSymbol, { visibility, container, isOwnerExported }: Declared): boolean {
  if (container?.kind === "interface" || container?.kind === "enum") return isOwnerExported;
  // The methods of a trait implementation take no `pub`, and are visible wherever the trait is.
  if (container?.kind === "block" && /\bimpl\b.* for [^<]/.test(container.signature)) return true;
  return visibility !== undefined && visibility !== "pub(self)";
}

/** Returns `View` for `&'a mut ui::View<'a>`. A tuple or a slice is named by its whole text. */
function ownerName(type: string): string {
  const pointee = type.replace(/^(?:[&*\s]|'\w+|(?:mut|const|dyn)\b)*/, "");
  return /^[\p{L}\p{N}_:]+/u.exec(pointee)?.[0].split("::").at(-1) ?? pointee.replace(/\s+/g, " ");
}
