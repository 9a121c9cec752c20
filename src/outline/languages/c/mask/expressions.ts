import type { Code } from "./code.js";
import { simplifyList } from "./declarators.js";

/** How far a lambda's body may lie from its parameters. */
const MAX_LAMBDA_HEAD = 40;

/**
 * Reduces an expression to its two ends, a `|` for each branch, and its lambdas, so that `a && f(int, b)`
 * becomes `0 | 0 +0`. Mentions are read from the text, so the parser needs no more. This saves it most of its
 * work, and hides the macros that take types or statements.
 */
export function flatten(code: Code, from: number, to: number, readBlock: (open: number) => void): void {
  /**
   * The last operand, unless an operator follows it, and the last later token that can be
   * overwritten with an operator.
   */
  let operand: number | undefined;
  let free: number | undefined;
  const join = (at: number): boolean => {
    if (free !== undefined) code.mark(free, "+");
    else if (operand !== undefined) {
      if (code.token(operand).kind === "literal" || code.text(operand) === "[") return false;
      code.mark(operand, "!");
    }
    [operand, free] = [at, undefined];
    return true;
  };

  for (let at = from; at < to; at++) {
    const token = code.token(at);
    const isLast = at === to - 1;
    const body = code.isCpp && token.text === "[" ? lambdaBody(code, at, to) : undefined;
    if (body !== undefined && join(at)) {
      simplifyLambda(code, at, body);
      readBlock(body);
      at = code.after(body) - 1;
    } else if (operand === undefined || isLast) {
      const isJoined = join(at);
      if (isJoined && token.kind === "literal") continue;
      code.hide(at, at + 1, to - from);
      if (isJoined) code.masked.write(at === from ? token.start : token.end - 1, "0");
      if (at === from && isLast) code.masked.fill(token, "0");
    } else {
      code.hide(at, at + 1, to - from);
      if (code.isBranch(at)) {
        code.mark(at, "|");
        [operand, free] = [undefined, undefined];
      } else if (token.kind !== "literal") free = at;
    }
  }
}

function lambdaBody(code: Code, at: number, to: number): number | undefined {
  const isIndex = (code.isWord(at - 1) && code.text(at - 1) !== "return") || code.isOneOf(at - 1, ")]");
  const next = code.after(at);
  if (isIndex || !code.isOneOf(next, "({")) return undefined;
  const body = code.find("{;,", next, Math.min(to, code.after(next) + MAX_LAMBDA_HEAD));
  return body < to && code.opens(body, "{") ? body : undefined;
}

function simplifyLambda(code: Code, from: number, body: number): void {
  const next = code.after(from);
  code.hideInside(from);
  if (next === body) return;
  simplifyList(code, next);
  code.hide(code.after(next), body);
}
