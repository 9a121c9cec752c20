import { BlockFile, DamagedIndexError } from "../../core/blocks.js";
import { codeOf, messageOf } from "../../core/errors.js";
import { packageFile } from "../../core/package-files.js";
import { StringTable } from "../../core/string-table.js";
import { ModelError } from "../model.js";
import { WeightsFile } from "./weights-file.js";
import { type Part, WordBag } from "./word-bag.js";
import { stripAccents } from "./word-pieces.js";

/** `npm run train:words` writes the file and prints its version, which is a hash of its contents. */
export const BUILTIN_TABLE = { path: "model/words.bin", version: "fc3350d10d10b7a4" };
/** The mean over the benchmark's tasks, each asked of its own repository and of another. A new table needs a new value. */
export const BUILTIN_USUAL_COSINE = 0.44;

/** A known word shorter than this appears inside an unknown word only by chance. */
const MIN_INNER_LENGTH = 3;
export const MAX_KNOWN_LENGTH = 20;

/**
 * Returns a word's id. For an unknown word such as `maxbyteshandler`, returns the ids of the longest known words in it.
 */
export function knownWordsIn(word: string, idOf: (word: string) => number): number[] {
  const plain = stripAccents(word);
  const ids: number[] = [];
  for (let start = 0; start < plain.length; start++) {
    const least = Math.min(MIN_INNER_LENGTH, plain.length);
    for (let end = Math.min(plain.length, start + MAX_KNOWN_LENGTH); end - start >= least; end--) {
      const id = idOf(plain.slice(start, end));
      if (id < 0) continue;
      ids.push(id);
      start = end - 1;
      break;
    }
  }
  return ids;
}

/** The default embedder: a table of words that was trained on code. Only the rows of the words in use are read. */
export function loadBuiltinWords(path = packageFile(BUILTIN_TABLE.path)): WordBag {
  const unusable = (cause: string): ModelError =>
    new ModelError(`The built-in table of words cannot be used: ${cause}`, "Reinstall repobrief.");
  const orUnusable = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw error instanceof DamagedIndexError || codeOf(error) ? unusable(messageOf(error)) : error;
    }
  };
  const source = orUnusable(() => new WeightsFile(path));
  const close = (): void => source.close();
  try {
    return orUnusable(() => {
      const file = new BlockFile(source);
      const [words, rows] = [new StringTable(file, "words"), file.records("rows")];
      const weights = new Float32Array(file.bytes("weights").buffer);
      const partOf = (word: string): Part => {
        const ids = knownWordsIn(word, (each) => words.indexOf(each));
        return { ids, weights: ids.map((id) => weights[id] as number) };
      };
      const read = (id: number): Int8Array => orUnusable(() => new Int8Array(rows.at(id).buffer));
      return new WordBag(partOf, { count: rows.length, dimensions: read(0).length, read, unusable, close });
    });
  } catch (error) {
    close();
    throw error;
  }
}
