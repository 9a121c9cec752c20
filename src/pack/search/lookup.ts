import type { RetrieverName } from "../../config/values.js";
import type { Corpus, CorpusFile } from "../../core/corpus.js";
import { narrowed } from "../../core/derived.js";
import { findPath } from "../../core/lists.js";
import { parseQuery } from "../../retrieve/query/query.js";
import { foldName, termsOfText } from "../../text/terms.js";

/** What a name means, and what its files are linked to, says little of which of them defines it. */
export const LOOKUP_RETRIEVERS: readonly RetrieverName[] = ["keyword", "local", "history"];

/**
 * A query that is one compound name, which the scope defines, is after that definition and its uses. Files that
 * merely have its parts would be padding, so this gives those with the whole name. Undefined for any other query.
 */
export async function holdersOfName(
  corpus: Corpus,
  scope: readonly CorpusFile[],
  query: string,
): Promise<readonly CorpusFile[] | undefined> {
  const { soleName = "" } = parseQuery(query);
  const [whole, ...parts] = /^\w+$/.test(soleName) ? termsOfText(soleName).reverse() : [];
  if (whole === undefined || parts.length === 0) return undefined;
  const name = foldName(soleName);
  const { files, matched, definers } = await corpus.candidates({
    readings: [new Map([[whole, 1]])],
    names: [name],
    isTextOnly: true,
  });
  if (!definers.get(name)?.some((index) => findPath(scope, (files[index] as CorpusFile).path)))
    return undefined;
  const holders = new Set(Array.from(matched, (index) => files[index]));
  return narrowed(scope, (file) => holders.has(file));
}
