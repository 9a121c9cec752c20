import type { CorpusFile } from "../core/files.js";

/** What a list of files adds up to. */
interface FileTotals {
  /** At each index, the size of all the files before it. */
  sizesBefore: Float64Array;
  /** The number of files in each language. */
  languages: ReadonlyMap<string, number>;
}

const known = new WeakMap<readonly CorpusFile[], FileTotals>();

/** A list is never changed, so one pass over it serves every request until the next edit. */
export function totalsOf(files: readonly CorpusFile[]): FileTotals {
  const totals = known.get(files) ?? addUp(files);
  known.set(files, totals);
  return totals;
}

function addUp(files: readonly CorpusFile[]): FileTotals {
  const [sizesBefore, languages] = [new Float64Array(files.length + 1), new Map<string, number>()];
  for (let at = 0, size = 0; at < files.length; ) {
    // Neighbours mostly share a language, so a whole run of them costs one lookup.
    const start = at;
    const { language } = files[at] as CorpusFile;
    for (let file = files[at]; file?.language === language; file = files[at]) {
      size += file.size;
      sizesBefore[++at] = size;
    }
    languages.set(language, (languages.get(language) ?? 0) + at - start);
  }
  return { sizesBefore, languages };
}
