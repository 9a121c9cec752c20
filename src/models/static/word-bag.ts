import type { Run } from "../../core/run.js";
import { StringTable } from "../../core/string-table.js";
import { partsOfWord } from "../../text/terms.js";
import { WordTally } from "../../text/word-tally.js";
import { type ModelFiles, unusable } from "../files/model-files.js";
import { readTokenizer } from "../files/tokenizer-file.js";
import { discardPrepared, readPrepared } from "./prepared-file.js";
import { NOT_ASCII, wordPieces } from "./word-pieces.js";
import { type TableLayout, WordTable } from "./word-table.js";

/** Part of the name under which vectors are stored. Raise it with any change to the vector that a text gets. */
export const WORD_BAG_VERSION = 1;

/** A word at this place in the vocabulary, which lists the common ones first, counts half. */
const HALF_WEIGHT_RANK = 100;
/** These words are rare in English, and everywhere in code. */
const SYNTAX = new Set(
  `const let var def fn func function self this return import export from public private protected static final
   void null nil none true false int str string bool class new if else elif end pub mut impl struct val local`.split(
    /\s+/,
  ),
);
const SYNTAX_WEIGHT = 0.15;
/** A word that the vocabulary has only in pieces is often jargon, whose pieces mean something else. */
const SUBWORD_WEIGHT = 0.7;
const MAX_WORD_LENGTH = 64;
const MAX_CACHED_PARTS = 250_000;
const DIGITS_OR_LETTER = /^(\d+|\w)$/;
/** A shorter slice of a string is a copy already. */
const MIN_SLICE_LENGTH = 13;

/** One plain word, such as `header` in `siteHeader`. */
interface Part {
  ids: readonly number[];
  /** The weight of each of its tokens. */
  weight: number;
}

interface WordTokenizer {
  /** The ids of a word's tokens, without the unknown token. */
  idsOf(word: string): number[];
  /** The id of "the", or -1. It is the commonest word, and only markers and single characters come before it. */
  firstWord: number;
}

/** Embeds a text as the weighted sum of its words' rows, with identifiers split into words. */
export class WordBag {
  #tally: WordTally | undefined;
  /** The tally's items, and by name their indexes. */
  readonly #parts: Part[] = [];
  readonly #indexes = new Map<string, number>();

  private constructor(
    private readonly tokenizer: WordTokenizer,
    private readonly table: WordTable,
  ) {}

  /** What is slow to learn from the model's files is kept in `preparedFolder`. After `onDamage`, load the model again. */
  static async load(
    files: ModelFiles,
    preparedFolder: string,
    run: Run,
    onDamage?: () => void,
  ): Promise<WordBag> {
    const { vocabulary, ...prepared } = await readPrepared(files, preparedFolder, run, (file) => ({
      layout: file.json<TableLayout>("layout"),
      centre: new Float32Array(new Uint8Array(file.bytes("centre")).buffer),
      checksums: file.uint32("checksums"),
      vocabulary: file.json<boolean>("is uncased bert") ? new StringTable(file, "vocabulary") : undefined,
    }));
    const tokenizer: WordTokenizer = vocabulary
      ? { idsOf: (word) => wordPieces(vocabulary, word), firstWord: vocabulary.indexOf("the") }
      : await libraryTokenizer(files, run);
    const path = await files.find(prepared.layout.file, run, "size");
    if (!path) throw unusable(files, `it has no ${prepared.layout.file}`);
    const table = new WordTable(files, path, prepared, () => {
      discardPrepared(files, preparedFolder);
      onDamage?.();
    });
    return new WordBag(tokenizer, table);
  }

  embed(text: string): Float32Array {
    if (this.#tally?.isFull || this.#parts.length > MAX_CACHED_PARTS) {
      this.#tally = undefined;
      this.#parts.length = 0;
      this.#indexes.clear();
    }
    this.table.clearTotal();
    if (text.length <= MAX_WORD_LENGTH && !NOT_ASCII.test(text)) this.#addName(text);
    else this.#addText(text);
    return this.table.total();
  }

  close(): void {
    this.table.close();
  }

  /** Adds what `#addText` would. A search embeds hundreds of file names, for which a tally costs more than it saves. */
  #addName(name: string): void {
    const indexes = this.#partsOf(name);
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at] as number;
      if (indexes.indexOf(index) < at) continue;
      let count = 0;
      for (let later = at; later < indexes.length; later++) if (indexes[later] === index) count++;
      this.#addPart(index, count);
    }
  }

  #addText(text: string): void {
    const tally = this.#tally ?? new WordTally((word) => this.#partsOf(word));
    // A failure leaves counts behind, so the tally is kept only after a success.
    this.#tally = undefined;
    tally.addText(text, 0, text.length);
    tally.drain(this.#addPart);
    this.#tally = tally;
  }

  readonly #addPart = (index: number, count: number): void => {
    const { ids, weight } = this.#parts[index] as Part;
    for (let at = 0; at < ids.length; at++) this.table.add(ids[at] as number, weight * Math.sqrt(count));
  };

  #partsOf(word: string): number[] {
    if (word.length > MAX_WORD_LENGTH) return [];
    const names = partsOfWord(word).filter((part) => !DIGITS_OR_LETTER.test(part));
    return names.map((part) => this.#indexes.get(part.toLowerCase()) ?? this.#learn(part.toLowerCase()));
  }

  #learn(slice: string): number {
    // A slice would keep the whole of its file alive.
    const name = slice.length < MIN_SLICE_LENGTH ? slice : Buffer.from(slice).toString();
    const ids = this.tokenizer.idsOf(name);
    const rank = ids.length === 1 ? (ids[0] as number) - Math.max(0, this.tokenizer.firstWord) : -1;
    const rarity = rank < 0 ? SUBWORD_WEIGHT : rank / (rank + HALF_WEIGHT_RANK);
    const weight = (SYNTAX.has(name) ? SYNTAX_WEIGHT * rarity : rarity) / Math.sqrt(ids.length);
    this.#indexes.set(name, this.#parts.length);
    return this.#parts.push({ ids, weight }) - 1;
  }
}

async function libraryTokenizer(files: ModelFiles, run: Run): Promise<WordTokenizer> {
  const { model, encode } = await readTokenizer(files, run);
  return {
    idsOf: (word) =>
      encode(word, { add_special_tokens: false }).ids.filter(
        (id) => id !== undefined && id !== model.unk_token_id,
      ),
    firstWord: model.vocab.indexOf("the"),
  };
}
