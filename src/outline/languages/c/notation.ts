import { type CodeSymbol, isTypeWithMembers } from "../../../core/outline.js";
import type { Notation } from "../../notation.js";

const BODY = / ?\{…\}/;

export const notation: Notation = {
  comment: (text) => `// ${text}`,
  line: (symbol, { container, members }) => {
    const { kind, signature } = symbol;
    if (kind === "macro") return signature.replace(/^# /, "#");
    if (isLabel(symbol)) return `${signature}:`;
    const hasBody = isTypeWithMembers(kind) || kind === "module" || kind === "block";
    if (hasBody || members !== "none") {
      const opening = `${partsOf(symbol).head} {`;
      return members === "shown" ? opening : opening + (members === "hidden" ? "…" : "") + closingOf(symbol);
    }
    const isListed = container?.kind === "enum" || /^(?:\w+ )?enum\b/.test(container?.signature ?? "");
    // A struct with a tag is shown by itself, just before.
    return isListed
      ? `${signature},`
      : `${signature.replace(/(?<=\b(?:struct|union|enum|class) \w+) ?\{…\}/, "")};`;
  },
  close: (symbol) => (isLabel(symbol) ? undefined : closingOf(symbol)),
};

function isLabel({ kind, signature }: CodeSymbol): boolean {
  return kind === "block" && /^(?:public|protected|private)$/.test(signature);
}

function closingOf(symbol: CodeSymbol): string {
  return symbol.kind === "module" || symbol.signature.endsWith("namespace")
    ? "}"
    : `}${partsOf(symbol).tail};`;
}

/** Splits a signature into the text before and after the members, as in `typedef struct {…} Item`. */
function partsOf({ signature }: CodeSymbol): { head: string; tail: string } {
  const [head = "", tail] = signature.split(BODY, 2);
  // The typedef's own name is then a symbol of its own.
  return tail === undefined ? { head: head.replace(/^typedef /, ""), tail: "" } : { head, tail };
}
