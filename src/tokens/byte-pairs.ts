import { NO_TOKEN, type Vocabulary } from "./vocabulary.js";

const SHORT_PIECE = 256;

const encoder = new TextEncoder();
/** A code unit takes up to three bytes. */
const shared = new Uint8Array(SHORT_PIECE * 3);

const sharedParts = partsFor(shared.length);

/**
 * Allocates three arrays indexed by a part's start: the next part, the previous part, and the
 * rank of merging with the next.
 */
function partsFor(length: number): Record<"nexts" | "befores" | "ranks", Int32Array> {
  return { nexts: new Int32Array(length), befores: new Int32Array(length), ranks: new Int32Array(length) };
}

/**
 * Called for each piece of a text. `rank` is `NO_TOKEN` for a piece of several
 * tokens, and 0 for a single byte.
 */
export type PieceListener = (start: number, end: number, tokens: number, rank: number) => void;

/**
 * Counts a text's tokens under byte-pair encoding. The sticky `pattern` splits it into
 * pieces that no token crosses.
 */
export function countTokens(
  text: string,
  pattern: RegExp,
  vocabulary: Vocabulary,
  onPiece?: PieceListener,
): number {
  let count = 0;
  pattern.lastIndex = 0;
  for (let start = 0; pattern.test(text); start = pattern.lastIndex) {
    const end = pattern.lastIndex;
    const bytes = end - start > SHORT_PIECE ? new Uint8Array((end - start) * 3) : shared;
    const length = encode(text, start, end, bytes);
    const rank = length === 1 ? 0 : vocabulary.rankOf(bytes, 0, length);
    const tokens = rank === NO_TOKEN ? countMerged(bytes, length, vocabulary) : 1;
    onPiece?.(start, end, tokens, rank);
    count += tokens;
  }
  return count;
}

/** Most pieces are a few ASCII letters, for which the call to the encoder would cost more than the rest. */
function encode(text: string, start: number, end: number, bytes: Uint8Array): number {
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) return encoder.encodeInto(text.slice(start, end), bytes).written;
    bytes[at - start] = code;
  }
  return end - start;
}

/**
 * Merges the adjacent pair with the lowest rank, leftmost first, until no pair
 * forms a token. Returns the count.
 */
function countMerged(bytes: Uint8Array, length: number, vocabulary: Vocabulary): number {
  const { nexts, befores, ranks } = bytes === shared ? sharedParts : partsFor(length);
  // A pair in the queue is one number: its rank times the piece's length, plus its start.
  const queue: number[] = [];
  for (let at = 0; at < length; at++) {
    nexts[at] = at + 1;
    befores[at] = at - 1;
  }
  const queuePair = (start: number): void => {
    const next = nexts[start] as number;
    const rank = next < length ? vocabulary.rankOf(bytes, start, nexts[next] as number) : NO_TOKEN;
    ranks[start] = rank;
    if (rank !== NO_TOKEN) enqueue(queue, rank * length + start);
  };
  for (let at = 0; at < length; at++) queuePair(at);
  let count = length;
  while (queue.length > 0) {
    const pair = dequeue(queue);
    const start = pair % length;
    // One of the two parts has grown since the pair was queued.
    if (ranks[start] !== (pair - start) / length) continue;
    const joined = nexts[start] as number;
    const end = nexts[joined] as number;
    ranks[joined] = NO_TOKEN;
    nexts[start] = end;
    if (end < length) befores[end] = start;
    count--;
    queuePair(start);
    if (start > 0) queuePair(befores[start] as number);
  }
  return count;
}

// The queue is a binary heap, since a linear search for the lowest rank takes seconds on one long word.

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
