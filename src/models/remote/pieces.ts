import { isRemoteFailure } from "../../remote/remote-error.js";
import { normalise } from "../model.js";

/** If a text is rejected even in eighths, its length is not the reason. */
const MAX_HALVINGS = 3;

export interface Pieces {
  embed(text: string): Promise<Float32Array>;
  /** A text that is known to be too long is halved without a request. That does not count towards `MAX_HALVINGS`. */
  isTooLong(text: string): boolean;
}

/** Embeds a text, or if it is too long takes the mean of its halves. Throws if even a small piece is rejected. */
export async function embedInPieces(text: string, pieces: Pieces, halvings = 0): Promise<Float32Array> {
  const halves = halve(text);
  const mean = async (depth: number): Promise<Float32Array> => {
    const vectors: Float32Array[] = [];
    for (const half of halves) vectors.push(await embedInPieces(half, pieces, depth));
    return normalise(vectors.reduce((sum, vector) => sum.map((value, i) => value + (vector[i] as number))));
  };
  if (halves.length > 0 && pieces.isTooLong(text)) return mean(halvings);
  try {
    return await pieces.embed(text);
  } catch (error) {
    if (!isRemoteFailure(error, "rejected") || halves.length === 0 || halvings >= MAX_HALVINGS) throw error;
    return mean(halvings + 1);
  }
}

/** Splits a text between two code points. A blank half is left out, because servers reject it. */
function halve(text: string): string[] {
  const middle = text.length >> 1;
  const cut = (text.codePointAt(middle - 1) ?? 0) > 0xffff ? middle + 1 : middle;
  if (cut === 0 || cut === text.length) return [];
  return [text.slice(0, cut), text.slice(cut)].filter((half) => half.trim() !== "");
}
