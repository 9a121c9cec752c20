import { maxOf, sum } from "../../core/collections.js";
import { FILE_ROLES, type FileRole } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { indexOfPath } from "../../core/lists.js";
import { bestFirst } from "../../core/numbers.js";
import { baseName, folderOf, stemOf } from "../../core/paths.js";
import type { TermQuery } from "../../snapshot/corpus.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { bm25, density, inverseFrequency } from "../../text/bm25.js";
import { knownTerms } from "../../text/known-terms.js";
import type { Census } from "./census.js";

export type Among = NonNullable<TermQuery["among"]>;

/** The most that a first answer parses. */
const CHOSEN = { bytes: 768 * 1024, files: 200 };
/** The least that a first answer parses. Both amounts must be reached. */
const LEAST = { bytes: 256 * 1024, files: 20 };
/** A file takes no more than this share of the bytes that are left, so that a few huge ones cannot take all. */
const LARGEST_SHARE = 0.25;
/** This many of the best files are exempt from `LARGEST_SHARE`, as long as each is within `CHOSEN.bytes`. */
const ALWAYS_TAKEN = 3;
/** The weights of a term in a file's name and in its folder's name. */
const [NAME_WEIGHT, FOLDER_WEIGHT] = [3, 1];
const ROLE_WEIGHT: Record<FileRole, number> = {
  source: 1,
  test: 0.7,
  example: 0.7,
  doc: 0.7,
  vendored: 0.7,
  data: 0.5,
};

/** Estimates how well each file will rank, from its word counts and its path. */
export function scoreRoughly(
  { files, roles }: FileTable,
  { lengths, postings }: Census,
  variants: TermQuery["variants"],
): Float64Array {
  const average = sum(lengths, Number) / files.length || 1;
  const rarityOf = (term: string): number =>
    inverseFrequency((postings.get(term)?.length ?? 0) / 2, files.length);
  const named = namedBy(files, postings.keys());
  const total = new Float64Array(files.length);
  for (const variant of variants) {
    const scores = new Float64Array(files.length);
    for (const [term, weight] of variant) {
      const [pairs = [], termWeight] = [postings.get(term), weight * rarityOf(term)];
      for (let at = 0; at < pairs.length; at += 2) {
        const file = pairs[at] as number;
        // A long file may still have the best chunk, so length counts against it less than it usually does.
        const length = Math.sqrt((lengths[file] as number) / average);
        const count = pairs[at + 1] as number;
        (scores[file] as number) += termWeight * (bm25(count, length) + density(count, length * length) / 2);
      }
      for (const [file, times] of named.get(term) ?? []) (scores[file] as number) += termWeight * times;
    }
    const best = maxOf(scores) || 1;
    for (let file = 0; file < total.length; file++)
      (total[file] as number) += ((scores[file] as number) / best) ** 2;
  }
  return total.map((score, file) => score * ROLE_WEIGHT[FILE_ROLES[roles[file] as number] as FileRole] ** 2);
}

/** Maps each term to the files whose paths contain it, with its weight in each. */
function namedBy(files: readonly CorpusFile[], terms: Iterable<string>): Map<string, Map<number, number>> {
  const named = new Map(Array.from(terms, (term) => [term, new Map<number, number>()]));
  for (const [file, { path }] of files.entries()) {
    for (const term of knownTerms(baseName(folderOf(path)))) named.get(term)?.set(file, FOLDER_WEIGHT);
    const parts = knownTerms(stemOf(path).replaceAll("-", "_"));
    for (const [at, term] of parts.entries())
      named.get(term)?.set(file, at === parts.length - 1 ? NAME_WEIGHT : NAME_WEIGHT / parts.length);
  }
  return named;
}

/** The request's targets, and then as many of the best files as can be parsed at once, the best first. */
export interface Choice {
  ids: number[];
  /** How many of the first `ids` are parsed, however long that takes. */
  least: number;
}

export function chooseFiles(table: FileTable, scores: Float64Array, among: Among): Choice {
  const { files } = table;
  const chosen = new Set(among.targets.flatMap((path) => indexOfPath(files, path) ?? []));
  const isAmong = table.maskOf(among.files);
  const found = Int32Array.from(files.keys()).filter(
    (file) => (scores[file] as number) > 0 && isAmong[file] === 1,
  );
  let [room, count, least] = [CHOSEN.bytes, 0, chosen.size];
  let best: number | undefined;
  for (const file of bestFirst(found, scores)) {
    best ??= file;
    const { size } = files[file] as CorpusFile;
    if (++count > CHOSEN.files) break;
    if (size > (count <= ALWAYS_TAKEN ? CHOSEN.bytes : room * LARGEST_SHARE)) continue;
    chosen.add(file);
    if (count <= LEAST.files || CHOSEN.bytes - room < LEAST.bytes) least = chosen.size;
    room -= Math.min(size, room * LARGEST_SHARE);
  }
  // Where only huge files match, a slow answer is better than none.
  return chosen.size === 0 && best !== undefined ? { ids: [best], least: 1 } : { ids: [...chosen], least };
}
