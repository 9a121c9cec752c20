import { isTrouble } from "../../remote/remote-error.js";
import { normalise } from "../model.js";

/** A text that is rejected even in eighths is not rejected for its length. */
const MAX_HALVINGS = 3;

export interface Pieces {
  embed(text: string): Promise<Float32Array>;
  /** Such a piece is halved without asking, which does not count against the limit. */
  isTooLong(text: string): boolean;
}

/** Embeds one text, as the mean of its halves if need be. Throws the rejection of a piece that stays rejected. */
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
    if (!isTrouble(error, "rejected") || halves.length === 0 || halvings >= MAX_HALVINGS) throw error;
    return mean(halvings + 1);
  }
}

/** Cuts between code points. A blank half is left out, as servers reject it. */
function halve(text: string): string[] {
  const middle = text.length >> 1;
  const cut = (text.codePointAt(middle - 1) ?? 0) > 0xffff ? middle + 1 : middle;
  if (cut === 0 || cut === text.length) return [];
  return [text.slice(0, cut), text.slice(cut)].filter((half) => half.trim() !== "");
}
