import { findSecrets, type SecretSpan } from "./secrets.js";

/** A shorter piece of a secret reveals too little, and would match by chance. */
const MIN_PIECE = 6;
/** Matches the end of a text that was truncated inside something other than a plain word. */
const CUT_VALUE = /(?<=\S{6})…$(?<![ \n][A-Z]?[a-z]+[.,]?…)/m;
/** Matches a `value` member, whose name may be in a separate member outside the excerpt. */
const LONE_VALUE = /value["']?(?:: ?\w+)? ?[:=] ?["']/i;

/** Whether a signature or doc comment may hold a secret that can be recognised only in the whole file. */
export function needsWholeFile(excerpt: string): boolean {
  return (excerpt.includes("…") && CUT_VALUE.test(excerpt)) || LONE_VALUE.test(excerpt);
}

/** Lists the values of a file's secrets, splitting a multi-line value into its lines. */
export function piecesOfSecrets(text: string): { kind: string; piece: string }[] {
  return findSecrets(text).flatMap(({ kind, start, end }) =>
    text
      .slice(start, end)
      .split(/["']?\s+["']?|\\n/)
      .flatMap((piece) => (piece.length >= MIN_PIECE ? { kind, piece } : [])),
  );
}

/** Finds the pieces in an excerpt, including a piece that the excerpt's truncation cuts short. */
export function findPieces(excerpt: string, pieces: ReturnType<typeof piecesOfSecrets>): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { kind, piece } of pieces) {
    const head = piece.slice(0, MIN_PIECE);
    for (let start = excerpt.indexOf(head); start >= 0; start = excerpt.indexOf(head, start + 1)) {
      const shown = excerpt.slice(start, start + piece.length).replace(/…$/, "");
      if (shown === piece || (excerpt.endsWith("…") && piece.startsWith(shown)))
        spans.push({ kind, start, end: start + shown.length });
    }
  }
  return spans;
}
