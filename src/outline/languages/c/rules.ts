import type { CodeSymbol } from "../../../core/outline.js";
import type { Declared, LanguageRules } from "../../grammar.js";
import { USUAL_SYNTAX } from "../../uses/syntax.js";
import { CLOSED } from "./containers.js";
import { mask } from "./mask/mask.js";
import { refine } from "./refine.js";
import { readImports } from "./remarks.js";

/**
 * Words that the grammars do not list as keywords, or that would stop being keywords as the name of a block.
 */
const C_WORDS =
  "void|char|wchar_t|char(?:8|16|32)_t|int|float|double|bool|auto|true|false|s?size_t|u?int(?:8|16|32|64|ptr)_t|ptrdiff_t|typeof|" +
  "define|struct|union|enum";
const CPP_WORDS = `${C_WORDS}|class|public|protected|private|(?:static|dynamic|const|reinterpret)_cast`;

export function rulesOf(isCpp: boolean): LanguageRules {
  return {
    isExported,
    readImports,
    ownerName: (dotted) => dotted,
    mask: (text) => mask(text, isCpp),
    refine: (matches, text) => refine(matches, text, isCpp),
    syntax: {
      word: new RegExp(
        `(?<![\\w$])(?!(?:${isCpp ? CPP_WORDS : C_WORDS})(?![\\w$]))${USUAL_SYNTAX.word.source}`,
        "uy",
      ),
      // An arrow followed by a space introduces a return type.
      accessor: /\.(?!\.)|->(?! )|(?<=[\w>])::~?/y,
      self: isCpp ? ["this"] : [],
      base: [],
      lead: /(?:[*&(\s]|::|(?:const|struct|union|enum|class|typename|new)\b|(?:std::)?(?:(?:unique|shared)_ptr|make_(?:unique|shared)|optional)<)*/y,
    },
  };
}

function isExported({ kind }: CodeSymbol, { visibility, container }: Declared): boolean {
  if (kind === "macro") return true;
  const isOutsideTypes = !container || container.kind === "module";
  if (isOutsideTypes && visibility === "static") return false;
  if (!container) return true;
  if (container.kind === "block") return container.name !== CLOSED;
  // The members of a `class` are private up to its first label.
  const keyword =
    container.kind === "class" && container.signature.match(/\b(?:class|struct|union)\b/g)?.at(-1);
  return container.exported && keyword !== "class";
}
