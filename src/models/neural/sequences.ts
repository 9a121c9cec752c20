import type { ModelTokenizer } from "../files/tokenizer-file.js";

/** A model's input: token ids, and for each token which text of a pair it belongs to. */
export interface Sequence {
  ids: number[];
  types: number[];
}

/** The id of a template's slot for a text. */
const TEXT = -1;
const SAMPLE = "a";

/** Cutting a text can change the tokens of its last word. WordPiece splits a word into at most this many tokens. */
const UNSTABLE_TOKENS = 100;
const USUAL_CHARACTERS_PER_TOKEN = 4;
const MAX_CHARACTERS = 100_000;

/** Returns the first `count` tokens of a text, without tokenising all of a long text. */
export function firstTokens(tokenizer: ModelTokenizer, text: string, count: number): number[] {
  const enough = count + UNSTABLE_TOKENS;
  for (let length = enough * USUAL_CHARACTERS_PER_TOKEN; ; length *= 2) {
    const { ids } = tokenizer.encode(text.slice(0, length), { add_special_tokens: false });
    // A tokenizer without an unknown token gives undefined for text outside its vocabulary.
    if (ids.length >= enough || length >= Math.min(text.length, MAX_CHARACTERS))
      return ids.filter((id) => id !== undefined).slice(0, count);
  }
}

/**
 * Puts the special tokens around one or two texts. The tokenizer cannot do this for token lists that we have truncated.
 */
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
