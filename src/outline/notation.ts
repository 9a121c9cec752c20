import { type CodeSymbol, isCallable, isTypeWithMembers } from "../core/outline.js";

export interface Setting {
  container: CodeSymbol | undefined;
  /** `hidden` means that the symbol has members and the map shows none of them. */
  members: "shown" | "hidden" | "none";
}

/** Makes a code map look like source code of one language. */
export interface Notation {
  comment(text: string): string;
  /** Returns the signature, followed by whatever opens or replaces the body. */
  line(symbol: CodeSymbol, setting: Setting): string;
  /** Returns the line that follows the symbol's members. */
  close(symbol: CodeSymbol): string | undefined;
}

interface BraceStyle {
  /** The text that ends a declaration. */
  end?: string;
  /** Whether the symbol is a list item, and so ends with a comma. */
  isListed?(symbol: CodeSymbol, container: CodeSymbol | undefined): boolean;
  /** Whether a type, module or block without members is complete without empty braces. */
  isWhole?(symbol: CodeSymbol): boolean;
}

const isEnumMember: BraceStyle["isListed"] = ({ kind }, container) =>
  kind === "property" && container?.kind === "enum";

/** The notation of the C family. */
export function braces({ end = ";", isListed = isEnumMember, isWhole }: BraceStyle = {}): Notation {
  return {
    comment: (text) => `// ${text}`,
    line: (symbol, { container, members }) => {
      const { kind, signature } = symbol;
      const hasBody = isBodied(symbol);
      if (members === "shown" || (members === "hidden" && kind === "type")) {
        return `${headOf(symbol)}{${members === "shown" ? "" : "…}"}`;
      }
      if (hasBody && members === "hidden") return `${signature} {…}`;
      if (hasBody && !isWhole?.(symbol)) return `${signature} {}`;
      const body = isCallable(kind) && signature.endsWith("=>") ? " …" : "";
      return signature + body + (isListed?.(symbol, container) ? "," : end);
    },
    close: (symbol) => {
      const head = isBodied(symbol) ? "" : headOf(symbol);
      return `}${")".repeat(Math.max(0, head.split("(").length - head.split(")").length))}`;
    },
  };
}

function isBodied({ kind }: CodeSymbol): boolean {
  return isTypeWithMembers(kind) || kind === "module" || kind === "block";
}

/** Returns the text before the brace that opens the symbol's members. */
function headOf(symbol: CodeSymbol): string {
  const { kind, signature } = symbol;
  if (isBodied(symbol)) return `${signature.replace(/ ?(\{…\}|…)$/, "")} `;
  // The body of `memo(() => {…})` lies inside the signature.
  return isCallable(kind)
    ? `${signature.replace(/ ?(\{…\}|…)[^{…]*$/, (rest) => (rest.endsWith(")") ? "" : rest))} `
    : headOfValue(signature);
}

/**
 * Returns the text before the brace of a value shown as its members, such as
 * `const routes = router(` or `type Cart = `.
 */
function headOfValue(signature: string): string {
  const start = /^export default | = (?!.* = )/.exec(signature);
  const valueStart = start ? start.index + start[0].length : signature.length;
  const cut = signature.slice(valueStart).search(/[{…]/);
  return cut < 0 ? `${signature} = ` : signature.slice(0, valueStart + cut);
}
