import { NO_TOKEN, type Vocabulary } from "./vocabulary.js";

/** A pair in the queue is one number: its rank times this, plus its start. */
const STARTS = 2 ** 30;
const SHORT_PIECE = 256;

const encoder = new TextEncoder();
/** A code unit takes up to three bytes. */
const shared = new Uint8Array(SHORT_PIECE * 3);

/** How many tokens byte-pair encoding makes of a text. `pattern` cuts it into pieces that no token crosses. */
export function countTokens(text: string, pattern: RegExp, vocabulary: Vocabulary): number {
  let count = 0;
  for (const piece of text.match(pattern) ?? []) {
    const bytes = piece.length > SHORT_PIECE ? new Uint8Array(piece.length * 3) : shared;
    const length = encode(piece, bytes);
    count += vocabulary.rankOf(bytes, 0, length) === NO_TOKEN ? countMerged(bytes, length, vocabulary) : 1;
  }
  return count;
}

/** Most pieces are a few ASCII letters, for which the call to the encoder would cost more than the rest. */
function encode(piece: string, bytes: Uint8Array): number {
  for (let at = 0; at < piece.length; at++) {
    const code = piece.charCodeAt(at);
    if (code > 127) return encoder.encodeInto(piece, bytes).written;
    bytes[at] = code;
  }
  return piece.length;
}

/** Joins the neighbours that make the lowest rank, the leftmost first, until none make a token. */
function countMerged(bytes: Uint8Array, length: number, vocabulary: Vocabulary): number {
  // By the start of a part: the next part's, the one before's, and the rank of it and the next together.
  const [nexts, befores, ranks, queue]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let at = 0; at < length; at++) {
    nexts.push(at + 1);
    befores.push(at - 1);
    ranks.push(NO_TOKEN);
  }
  const offer = (start: number): void => {
    const next = nexts[start] as number;
    const rank = next < length ? vocabulary.rankOf(bytes, start, nexts[next] as number) : NO_TOKEN;
    ranks[start] = rank;
    if (rank !== NO_TOKEN) enqueue(queue, rank * STARTS + start);
  };
  for (let at = 0; at < length; at++) offer(at);
  let count = length;
  while (queue.length > 0) {
    const pair = dequeue(queue);
    const start = pair % STARTS;
    // One of the two has grown since the pair was offered.
    if (ranks[start] !== (pair - start) / STARTS) continue;
    const joined = nexts[start] as number;
    const end = nexts[joined] as number;
    ranks[joined] = NO_TOKEN;
    nexts[start] = end;
    if (end < length) befores[end] = start;
    count--;
    offer(start);
    if (start > 0) offer(befores[start] as number);
  }
  return count;
}

// A heap, since looking for the lowest each time takes seconds on one long word.

function enqueue(heap: number[], value: number): void {
  let at = heap.push(value) - 1;
  for (; at > 0 && (heap[(at - 1) >> 1] as number) > value; at = (at - 1) >> 1)
    heap[at] = heap[(at - 1) >> 1] as number;
  heap[at] = value;
}

function dequeue(heap: number[]): number {
  const lowest = heap[0] as number;
  const last = heap.pop() as number;
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && (heap[child + 1] as number) < (heap[child] as number)) child++;
    if ((heap[child] as number) >= last) break;
    heap[at] = heap[child] as number;
    at = child;
  }
  if (at < heap.length) heap[at] = last;
  return lowest;
}
