import { crc32 } from "node:zlib";
import { DamagedIndexError } from "../../core/blocks.js";
import { messageOf } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { StringTable } from "../../core/string-table.js";
import { type ModelFiles, unusable } from "../files/model-files.js";
import { bytesPerValue, numbersOf } from "../files/tensor.js";
import { readTokenizer } from "../files/tokenizer-file.js";
import type { PreparedTable, TableLayout } from "./prepare-words.js";
import { discardPrepared, readPrepared } from "./prepared-file.js";
import { WeightsFile } from "./weights-file.js";
import { type Part, WordBag } from "./word-bag.js";
import { wordPieces } from "./word-pieces.js";
import type { Rows } from "./word-table.js";

interface WordTokenizer {
  /** The ids of a word's tokens, without the unknown token. */
  idsOf(word: string): number[];
  /** The id of "the", or -1. It is the commonest word, and only special tokens and single characters come before it. */
  firstWord: number;
}

/** The vocabulary lists common words first. A word at this rank gets half the weight of a rare word. */
const HALF_WEIGHT_RANK = 100;
/** These words are rare in English, and everywhere in code. */
const SYNTAX = new Set(
  `const let var def fn func function self this return import export from public private protected static final
   void null nil none true false int str string bool class new if else elif end pub mut impl struct val local`.split(
    /\s+/,
  ),
);
const SYNTAX_WEIGHT = 0.15;
/**
 * A word that the vocabulary has only in pieces is often jargon, whose pieces mean something else, so it weighs less.
 */
const SUBWORD_WEIGHT = 0.7;

/**
 * Loads a bag of words over a transformer's embedding table. What is slow to compute from the model's files is cached
 * in `preparedFolder`. After `onDamage` is called, the caller must load the model again.
 */
export async function loadTransformerWords(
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
  const rows = openRows(files, path, prepared, () => {
    discardPrepared(files, preparedFolder);
    onDamage?.();
  });
  return new WordBag((word) => partOf(tokenizer, word), rows);
}

function partOf({ idsOf, firstWord }: WordTokenizer, word: string): Part {
  const ids = idsOf(word);
  const rank = ids.length === 1 ? (ids[0] as number) - Math.max(0, firstWord) : -1;
  const rarity = rank < 0 ? SUBWORD_WEIGHT : rank / (rank + HALF_WEIGHT_RANK);
  const weight = (SYNTAX.has(word) ? SYNTAX_WEIGHT * rarity : rarity) / Math.sqrt(ids.length);
  return { ids, weights: ids.map(() => weight) };
}

/** Opens the table's rows. A damaged row calls `onDamage`, and then throws. */
function openRows(
  files: ModelFiles,
  path: string,
  { layout, centre, checksums }: PreparedTable,
  onDamage: () => void,
): Rows {
  const orUnusable = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw unusable(files, `${layout.file} cannot be read (${messageOf(error)})`);
    }
  };
  const raw = new Uint8Array(layout.dimensions * bytesPerValue(layout.type));
  const source = orUnusable(() => new WeightsFile(path));
  return {
    count: layout.rows,
    dimensions: layout.dimensions,
    centre,
    read(id): ArrayLike<number> {
      orUnusable(() => {
        if (source.read(layout.offset + id * raw.length, raw.length, raw).length < raw.length)
          throw new Error("it is cut short");
      });
      if (crc32(raw) === checksums[id]) return numbersOf(layout.type, raw);
      onDamage();
      throw new DamagedIndexError(path);
    },
    unusable: (cause) => unusable(files, cause),
    close: () => source.close(),
  };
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
