import type { RetrieverName } from "../../config/names.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { isDocument } from "../../graph/guesses.js";
import { parseQuery, wholeTermOf } from "../../retrieve/query/query.js";
import type { Corpus } from "../../snapshot/corpus.js";

/** What a name means, and what its files are linked to, says little of which of them defines it. */
export const LOOKUP_RETRIEVERS: readonly RetrieverName[] = ["keyword", "local", "history"];

/**
 * A query that is one compound name, which the code has, is after its definition and its uses. Files that
 * merely have its parts would be padding, so the result is the files with the whole name. Undefined for any other query.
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
  // Where only prose has it, the code may have another name for it by now.
  return found.every(isDocument) ? undefined : found;
}
