import type { RetrieverName } from "../../config/names.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { isDocument } from "../../graph/guesses.js";
import { parseQuery, wholeTermOf } from "../../retrieve/query/query.js";
import type { Corpus } from "../../snapshot/corpus.js";

/** A lookup skips the semantic and graph retrievers, which say little about which file defines a name. */
export const LOOKUP_RETRIEVERS: readonly RetrieverName[] = ["keyword", "local", "history"];

/**
 * Returns the files that contain the whole name, if the query is one compound name that the code has. Such a query asks
 * for the definition and its uses, so files with only parts of the name would be noise. Returns undefined for any other
 * query.
 */
export async function filesWithName(
  corpus: Corpus,
  scope: readonly CorpusFile[],
  query: string,
): Promise<readonly CorpusFile[] | undefined> {
  const whole = wholeTermOf(parseQuery(query));
  if (whole === undefined) return undefined;
  const { files, matched } = await corpus.candidates({
    variants: [new Map([[whole, 1]])],
    names: [],
    isTextOnly: true,
    among: { files: scope, targets: [] },
  });
  const found = Array.from(matched, (index) => files[index] as CorpusFile).filter(
    ({ path }) => scope === files || findPath(scope, path),
  );
  // If only documents have the name, the code may have been renamed, so a full search is better.
  return found.every(isDocument) ? undefined : found;
}
