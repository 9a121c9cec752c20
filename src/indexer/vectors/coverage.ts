import type { CorpusFile, FileId } from "../../core/files.js";
import { type DocumentMap, NONE } from "../../snapshot/documents.js";
import type { Snapshot } from "../../snapshot/snapshot.js";
import type { Space, VectorSegment } from "../../snapshot/vectors/vector-segment.js";
import type { VectorDatabase, VectorSize } from "../../store/text-vectors.js";
import type { VectorContext } from "./context.js";

/** Which files have their vectors. Identical files count once. */
export interface Coverage {
  /** Undefined until the model has given a first vector. */
  stored: { space: Space; documents: DocumentMap<VectorSegment> } | undefined;
  /** The numbers of chunks with and without a vector. */
  embedded: number;
  missing: number;
  /** The files that lack a vector, or are not yet indexed. */
  pending: FileId[];
  /** The files in `pending` that no run has attempted yet. */
  untried: FileId[];
}

export function databaseOf({ choice }: VectorContext): VectorDatabase {
  return choice.isRemote ? "user" : "artifacts";
}

/** Names a vector space. Each new remote model behind the same name gets the next generation. */
export function spaceId({ choice }: VectorContext, generation: number): string {
  return generation === 0 ? `${choice.id()}` : `${choice.id()}-${generation}`;
}

export function knownSpace(context: VectorContext): (Space & VectorSize) | undefined {
  const { choice, store } = context;
  const id = choice.id();
  // Notes are keyed by the model's name, so the noted space may have other dimensions or another prefix.
  const chosen = choice.isRemote ? store.notes.vectors(choice.name).space : undefined;
  const embedder = id && chosen?.startsWith(id) ? chosen : id;
  const size = embedder ? store.vectorSize(databaseOf(context), embedder) : undefined;
  return embedder && size ? { embedder, ...size } : undefined;
}

/** The coverage of a whole snapshot, cached for as long as its document and vector maps are unchanged. */
const measured = new WeakMap<DocumentMap<VectorSegment>, { snapshot: Snapshot; coverage: Coverage }>();

/** Measures the coverage from the segments themselves, which are the only evidence that vectors exist. */
export function measureCoverage(context: VectorContext, files?: readonly CorpusFile[]): Coverage {
  const { view, index, search } = context;
  const [space, { snapshot }] = [knownSpace(context), search];
  const stored = space && { space, documents: index.vectors(space).map(view) };
  if (files && files !== view.files) return countOf(view.distinct(files), stored, snapshot);
  if (!stored) return countOf(view.distinct(), stored, snapshot);
  const known = measured.get(stored.documents);
  if (known?.snapshot === snapshot) return known.coverage;
  const incomplete = [...stored.documents.missing];
  let embedded = 0;
  for (const { segment, files: used } of stored.documents.used) {
    for (let document = 0; document < used.length; document++) {
      if (used[document] === NONE) continue;
      if (segment.missing[document] === 0) embedded += segment.chunkCount(document);
      else incomplete.push(used[document] as number);
    }
  }
  const coverage = countOf(
    incomplete.sort((a, b) => a - b),
    stored,
    snapshot,
  );
  coverage.embedded += embedded;
  measured.set(stored.documents, { snapshot, coverage });
  return coverage;
}

function countOf(files: readonly FileId[], stored: Coverage["stored"], snapshot: Snapshot): Coverage {
  const coverage: Coverage = { stored, embedded: 0, missing: 0, pending: [], untried: [] };
  for (const file of files) {
    const [indexed, found] = [snapshot.documents.locate(file), stored?.documents.locate(file)];
    // A saved pack is not searched, and has no chunks.
    const missing = found
      ? (found.segment.missing[found.document] as number)
      : indexed?.segment.chunkCount(indexed.document);
    if (found) coverage.embedded += found.segment.chunkCount(found.document) - (missing ?? 0);
    if (missing === 0) continue;
    coverage.missing += missing ?? 0;
    coverage.pending.push(file);
    if (!found) coverage.untried.push(file);
  }
  return coverage;
}
