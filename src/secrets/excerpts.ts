import { findSecrets, type SecretSpan } from "./secrets.js";

/** A shorter piece of a secret tells too little, and occurs by chance. */
const MIN_PIECE = 6;
/** The end of a text that was cut inside something other than a plain word. */
const CUT_VALUE = /(?<=\S{6})…$(?<![ \n][A-Z]?[a-z]+[.,]?…)/m;
/** The member that holds a value, where another member holds its name. */
const LONE_VALUE = /value["']?(?:: ?\w+)? ?[:=] ?["']/i;

/** Whether a signature or a doc comment may hold a secret that can be recognised only in its file. */
export function needsItsFile(excerpt: string): boolean {
  return (excerpt.includes("…") && CUT_VALUE.test(excerpt)) || LONE_VALUE.test(excerpt);
}

/** The values of a file's secrets, and each line of a value that has several. */
export function piecesOfSecrets(text: string): { kind: string; piece: string }[] {
  return findSecrets(text).flatMap(({ kind, start, end }) =>
    text
      .slice(start, end)
      .split(/["']?\s+["']?|\\n/)
      .flatMap((piece) => (piece.length >= MIN_PIECE ? { kind, piece } : [])),
  );
}

/** Where an excerpt has one of the pieces, whole or up to the excerpt's cut. */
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
