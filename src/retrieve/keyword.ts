import { getOrCreate, sum } from "../core/collections.js";
import type { Candidate, Corpus, CorpusFile } from "../core/corpus.js";
import { baseName, extensionOf, folderOf, stemOf } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { bm25, inverseFrequency } from "../text/bm25.js";
import { termsOfText } from "../text/terms.js";
import type { Query } from "./query.js";

/** A file that matches a query by its content or its path. */
export interface Match extends Candidate {
  /** BM25 of the last three parts of its path. */
  pathScore: number;
  /** The share of its name's words that the query has, from 0 to 1. */
  stemShare: number;
  /** 1 when the query names this file, and less when other files end the same way. */
  namedShare: number;
}

const NO_CONTENT = { chunkScores: [], textScore: 0, nameScore: 0, definitionScore: 0 };
/** Such a file is known by its folder's name. */
const FOLDER_FILES = /^(index|mod|main|__init__)$/;

export async function findMatches(
  corpus: Corpus,
  scope: readonly CorpusFile[],
  query: Query,
  run: Run,
): Promise<Match[]> {
  const byContent = new Map((await corpus.candidates(query)).map((each) => [each.file.path, each]));
  const known = new Map<string, string[]>();
  const termsOf = (part: string): string[] => getOrCreate(known, part, () => termsOfText(part));

  const pathTerms: string[][] = [];
  const frequencies = new Map<string, number>();
  for (const { path } of scope) {
    await run.pause();
    const terms = path
      .slice(0, path.length - extensionOf(path).length)
      .split("/")
      .slice(-3)
      .flatMap(termsOf);
    pathTerms.push(terms);
    for (const term of new Set(terms)) {
      if (query.terms.has(term)) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
    }
  }
  const averageLength = sum(pathTerms, (terms) => terms.length) / scope.length;
  const named = namedShares(scope, query.paths);

  return scope.flatMap((file, index) => {
    const terms = pathTerms[index] ?? [];
    const pathScore = sum(new Set(terms.filter((term) => frequencies.has(term))), (term) => {
      const weight =
        (query.terms.get(term) ?? 0) * inverseFrequency(frequencies.get(term) ?? 0, scope.length);
      return weight * bm25(terms.filter((each) => each === term).length, terms.length / averageLength);
    });
    const content = byContent.get(file.path);
    const namedShare = named.get(file.path) ?? 0;
    if (!content && pathScore === 0 && namedShare === 0) return [];
    const stem = stemOf(file.path);
    const name = FOLDER_FILES.test(stem) ? baseName(folderOf(file.path)) : stem;
    return {
      ...(content ?? NO_CONTENT),
      file,
      pathScore,
      namedShare,
      stemShare: shareIn(termsOf(name.replaceAll("-", "_")), query),
    };
  });
}

/** A compound name's last term is the whole of it, which a query in prose does not have. */
function shareIn(terms: readonly string[], query: Query): number {
  const parts = terms.length > 1 ? terms.slice(0, -1) : terms;
  const found = query.terms.has(terms.at(-1) ?? "") ? parts : parts.filter((term) => query.terms.has(term));
  // One word in common says less the more words the query has.
  const weight = Math.min(1, Math.sqrt((found.length * 3) / query.terms.size));
  return found.length === 0 ? 0 : (weight * found.length) / parts.length;
}

/** A mention may have more in front than the path, as in a stack trace, or less. */
function namedShares(scope: readonly CorpusFile[], mentions: readonly string[]): Map<string, number> {
  const names = new Set(mentions.map(baseName));
  const paths = scope.map(({ path }) => path).filter((path) => names.has(baseName(path)));
  const shares = new Map<string, number>();
  for (const mention of mentions) {
    const meant = paths.filter((path) => `/${path}`.endsWith(`/${mention}`) || mention.endsWith(`/${path}`));
    for (const path of meant) shares.set(path, Math.max(shares.get(path) ?? 0, 1 / meant.length));
  }
  return shares;
}
