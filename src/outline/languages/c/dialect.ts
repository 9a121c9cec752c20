import { lex, type Token } from "./mask/lexer.js";

/** A prefilter that saves tokenising most C headers. */
const HINT = /^[ \t]{0,40}(?:namespace|class|using|virtual|template|public|protected|private)\b|\w::\w/m;
/** The first two tokens of a line that cannot occur in C. */
const OPENING = /^(?:(?:namespace|class|using|virtual) [\w{]|template <|(?:public|protected|private) :)/;

/** Whether a header is C++, judging by its code alone. */
export function isCpp(text: string): boolean {
  if (!HINT.test(text)) return false;
  let previous: Token | undefined;
  for (const token of lex(text)) {
    if (token.kind === "directive" || token.kind === "comment") continue;
    if (previous?.kind === "word" && token.text === "::" && previous.end === token.start) return true;
    if (previous?.startsLine && OPENING.test(`${previous.text} ${token.text}`)) return true;
    previous = token;
  }
  return false;
}

const OBJECTIVE_HINT =
  /^[ \t]{0,40}(?:(?:[A-Z_]{1,60} )?@(?:interface|protocol|class)\b|# ?import\b|typedef [\w *]{1,80}\(\^)/m;

/** Whether a header is Objective-C. In a comment, `@class` and `@interface` are Doxygen's. */
export function isObjectiveC(text: string): boolean {
  if (!OBJECTIVE_HINT.test(text)) return false;
  for (const token of lex(text)) {
    const { start, end } = token;
    // Microsoft's compiler imports type libraries.
    if (token.kind === "directive" && token.name === "import" && /\.h[">]/.test(text.slice(start, end)))
      return true;
    if (token.kind === "sign" && (token.text === "@" || text.startsWith("(^", start))) return true;
  }
  return false;
}
