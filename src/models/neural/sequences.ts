import type { ModelTokenizer } from "../files/tokenizer-file.js";

/** What a model reads: tokens, and for each the text of a pair that it belongs to. */
export interface Sequence {
  ids: number[];
  types: number[];
}

/** Where a text goes among the special tokens. */
const TEXT = -1;
const SAMPLE = "a";

/** Cutting a word changes its tokens, and WordPiece splits no word into more than this many. */
const UNSTABLE_TOKENS = 100;
const USUAL_CHARACTERS_PER_TOKEN = 4;
const MAX_CHARACTERS = 100_000;

/** The first `count` tokens of a text, without the cost of tokenising all of a long one. */
export function firstTokens(tokenizer: ModelTokenizer, text: string, count: number): number[] {
  const enough = count + UNSTABLE_TOKENS;
  for (let length = enough * USUAL_CHARACTERS_PER_TOKEN; ; length *= 2) {
    const { ids } = tokenizer.encode(text.slice(0, length), { add_special_tokens: false });
    // A vocabulary without an unknown token gives no id for what it lacks.
    if (ids.length >= enough || length >= Math.min(text.length, MAX_CHARACTERS))
      return ids.filter((id) => id !== undefined).slice(0, count);
  }
}

/** The special tokens around one text or two. The tokenizer adds them only to texts that it has not cut. */
export class Template {
  readonly specialTokens: number;
  readonly #slots: { id: number; type: number }[] = [];

  constructor(tokenizer: ModelTokenizer, texts: 1 | 2) {
    const sample = tokenizer.encode(SAMPLE, { add_special_tokens: false }).ids;
    const pair = texts === 2 ? { text_pair: SAMPLE } : {};
    const { ids, token_type_ids: types } = tokenizer.encode(SAMPLE, { ...pair, return_token_type_ids: true });
    for (let at = 0; at < ids.length; ) {
      const isText = sample.length > 0 && sample.every((id, offset) => ids[at + offset] === id);
      this.#slots.push({ id: isText ? TEXT : (ids[at] as number), type: types?.[at] ?? 0 });
      at += isText ? sample.length : 1;
    }
    this.specialTokens = this.#slots.length - texts;
  }

  fill(...texts: number[][]): Sequence {
    const sequence: Sequence = { ids: [], types: [] };
    for (const slot of this.#slots) {
      for (const id of slot.id === TEXT ? (texts.shift() ?? []) : [slot.id]) {
        sequence.ids.push(id);
        sequence.types.push(slot.type);
      }
    }
    return sequence;
  }
}
