import type { CorpusFile, FileId } from "../../core/files.js";
import type { VectorContext } from "./context.js";

/** Returns the files whose text may be given to the embedder. A local embedder may have them all. */
export function sendableFiles({ choice, consent, view }: VectorContext): readonly CorpusFile[] {
  if (!choice.destination) return view.files;
  // Consent comes from `index`, which never saw other revisions or the files that the usual rules leave out.
  const allowed = view.isPrimary ? consent.allowed(choice.destination) : undefined;
  if (allowed?.isAll) return view.files;
  return allowed ? view.files.filter(({ path }) => allowed.covers(path)) : [];
}

/** Keeps the documents that belong to at least one sendable file. */
export function sendableAmong(context: VectorContext, originals: readonly FileId[]): FileId[] {
  return context.view.among(originals, sendableFiles(context));
}
