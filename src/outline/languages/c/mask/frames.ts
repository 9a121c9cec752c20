import type { Code } from "./code.js";
import { simplifyTemplate } from "./declarators.js";
import { MAX_HEAD } from "./heads.js";
import { plainness, readUnit } from "./units.js";

const ACCESS = new Set(["public", "protected", "private"]);

/**
 * Simplifies a construct that surrounds or precedes declarations without having a declarator, and returns the
 * index after it. `readList` is called with the `{` of a namespace or an `extern "C"`.
 */
export function skipFrame(
  code: Code,
  at: number,
  to: number,
  readList: (open: number) => void,
): number | undefined {
  const enter = (open: number): number => {
    if (code.opens(open, "{")) readList(open);
    return code.after(open);
  };
  const word = code.text(at);
  if (word === "extern" && code.token(at + 1).kind === "literal")
    return code.text(at + 2) === "{" ? enter(at + 2) : at + 2;
  if (!code.isCpp) return undefined;
  if (word === "inline" && code.text(at + 1) === "namespace") return at + 1;
  if (word === "namespace") {
    const end = code.find("{;", at, to);
    if (code.text(end) === "{" && code.isWord(at + 1))
      code.hide(readUnit(code, at + 1).call ?? readUnit(code, at + 1).to, end);
    return enter(end);
  }
  // Other labels are Qt's, or are macros for an access label.
  if (
    ACCESS.has(word) ||
    (code.isWord(at) &&
      code.text(at + 1) === ":" &&
      code.token(at + 2).kind !== "number" &&
      (word === "signals" || plainness(word) === 0))
  ) {
    const colon = code.find(":;", at, to);
    if (ACCESS.has(word)) code.erase(at + 1, colon);
    else code.erase(at, colon + 1);
    return colon + 1;
  }
  if (word === "template" && code.opens(at + 1, "<")) {
    simplifyTemplate(code, at + 1);
    return skipConstraint(code, code.after(at + 1));
  }
  // The handler of a function whose whole body is a `try`.
  if (word === "catch") {
    const end = code.after(code.after(at + 1));
    code.hide(at, end);
    return end;
  }
  if (word === "using") return skipUsing(code, at, code.find(";", at, to));
  // Explicit instantiations, and friends that are defined elsewhere, declare nothing new.
  if (word !== "template" && word !== "friend" && !(word === "extern" && code.text(at + 1) === "template"))
    return undefined;
  const end = code.find(";{", at, Math.min(to, at + MAX_HEAD));
  if (code.text(end) !== ";") return undefined;
  hideDeclaration(code, at, end + 1);
  return end + 1;
}

/**
 * Hides a declaration. If a `template <…>` precedes it, a placeholder is left for the template to apply to.
 */
export function hideDeclaration(code: Code, from: number, to: number): void {
  code.hide(from, to);
  if (code.text(from - 1) !== ">" || to < from + 2) return;
  code.mark(from, "T");
  code.mark(to - 1, ";");
}

function skipConstraint(code: Code, from: number): number {
  if (code.text(from) !== "requires") return from;
  let at = from;
  do {
    at = readUnit(code, at + 1).to;
    if (code.opens(at, "{")) at = code.after(at);
  } while (code.text(at) === "&&" || code.text(at) === "||");
  code.hide(from, at);
  return at;
}

/** An alias keeps its name and the two ends of its type. Any other `using` is only a mention. */
function skipUsing(code: Code, from: number, end: number): number {
  const equals = code.find("=", from, end);
  if (equals === end || code.text(equals - 1) === "operator") code.hide(from, end + 1);
  else {
    code.hide(from + 2, equals);
    if (end > equals + 2) {
      code.hide(equals + 1, end);
      code.mark(equals + 1, "T");
      code.masked.write(code.token(end - 1).end - 1, "*");
    }
  }
  return end + 1;
}
