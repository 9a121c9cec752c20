import { lex, type Token } from "./mask/lexer.js";

/** Without a match, a header need not be split into tokens. */
const HINT = /^[ \t]{0,40}(?:namespace|class|using|virtual|template|public|protected|private)\b|\w::\w/m;
/** The first two tokens of a line that C cannot have. */
const OPENING = /^(?:(?:namespace|class|using|virtual) [\w{]|template <|(?:public|protected|private) :)/;

/** Whether a header is C++, going by its code alone. */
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
