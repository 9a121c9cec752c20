import type { Run } from "../../core/run.js";
import { partsOfWord } from "../../text/terms.js";
import { WordTally } from "../../text/word-tally.js";
import { type ModelFiles, unusable } from "../files/model-files.js";
import { type ModelTokenizer, readTokenizer } from "../files/tokenizer-file.js";
import { dot, normalise } from "../model.js";
import { WordTable } from "./word-table.js";

/** Part of the name under which vectors are stored. Raise it with any change to the vector that a text gets. */
export const WORD_BAG_VERSION = 1;

/** A word at this place in the vocabulary, which lists the common ones first, counts half. */
const HALF_WEIGHT_RANK = 100;
/** Rare in English, and in code everywhere. */
const SYNTAX = new Set(
  `const let var def fn func function self this return import export from public private protected static final
   void null nil none true false int str string bool class new if else elif end pub mut impl struct val local`.split(
    /\s+/,
  ),
);
const SYNTAX_WEIGHT = 0.15;
/** A word that the vocabulary has only in pieces is often jargon, whose pieces mean something else. */
const PIECED_WEIGHT = 0.7;
const MAX_WORD_LENGTH = 64;

/** One plain word, such as `header` in `siteHeader`. */
interface Part {
  ids: readonly number[];
  /** Of each of its tokens. */
  weight: number;
}

/** Embeds a text as the weighted sum of its words' rows, with identifiers split into words. */
export class WordBag {
  #tally: WordTally | undefined;
  /** The tally's items, and by name their indexes. */
  readonly #parts: Part[] = [];
  readonly #indexes = new Map<string, number>();
  /** The id of the commonest word. Markers and single characters come before it. */
  readonly #firstWord: number;

  private constructor(
    private readonly files: ModelFiles,
    private readonly table: WordTable,
    private readonly tokenizer: ModelTokenizer,
  ) {
    this.#firstWord = Math.max(0, tokenizer.model.vocab.indexOf("the"));
  }

  static async load(files: ModelFiles, run: Run): Promise<WordBag> {
    const [tokenizer, table] = [await readTokenizer(files, run), await WordTable.read(files, run)];
    if (tokenizer.model.vocab.length > table.size) throw unusable(files, "its tokenizer is another model's");
    return new WordBag(files, table, tokenizer);
  }

  embed(text: string): Float32Array {
    if (!this.#tally || this.#tally.isFull) {
      this.#tally = new WordTally((word) => this.#partsOf(word));
      this.#parts.length = 0;
      this.#indexes.clear();
    }
    const [ids, weights]: [number[], number[]] = [[], []];
    this.#tally.addText(text, 0, text.length);
    this.#tally.drain((index, count) => {
      const part = this.#parts[index] as Part;
      for (const id of part.ids) {
        ids.push(id);
        weights.push(part.weight * Math.sqrt(count));
      }
    });
    const sum = this.table.sum(ids, weights);
    if (!Number.isFinite(dot(sum, sum))) throw unusable(this.files, "it holds values that are not numbers");
    return normalise(sum);
  }

  #partsOf(word: string): number[] {
    if (word.length > MAX_WORD_LENGTH) return [];
    const names = partsOfWord(word).filter((part) => !/^(\d+|\w)$/.test(part));
    return names.map((part) => this.#indexes.get(part.toLowerCase()) ?? this.#learn(part.toLowerCase()));
  }

  #learn(slice: string): number {
    // A copy, since a slice would keep the whole of its file alive.
    const name = Buffer.from(slice).toString();
    const { ids: all } = this.tokenizer.encode(name, { add_special_tokens: false });
    const ids = all.filter((id) => id !== undefined && id !== this.tokenizer.model.unk_token_id);
    const rank = ids.length === 1 ? (ids[0] as number) - this.#firstWord : -1;
    const rarity = rank < 0 ? PIECED_WEIGHT : rank / (rank + HALF_WEIGHT_RANK);
    const weight = (SYNTAX.has(name) ? SYNTAX_WEIGHT * rarity : rarity) / Math.sqrt(ids.length);
    this.#indexes.set(name, this.#parts.length);
    return this.#parts.push({ ids, weight }) - 1;
  }
}
