import type { CorpusFile, FileId } from "../../core/files.js";
import type { VectorContext } from "./context.js";

/** The files whose text the embedder may be given. A local one may have all. */
export function sendableFiles({ choice, consent, view }: VectorContext): readonly CorpusFile[] {
  if (!choice.destination) return view.files;
  // `index` never saw another revision, or what the usual rules leave out.
  const allowed = view.isPrimary ? consent.allowed(choice.destination) : undefined;
  if (allowed?.isAll) return view.files;
  return allowed ? view.files.filter(({ path }) => allowed.covers(path)) : [];
}

/** Those of these documents that a sendable file has. */
export function sendableAmong(context: VectorContext, originals: readonly FileId[]): FileId[] {
  return context.view.among(originals, sendableFiles(context));
}
