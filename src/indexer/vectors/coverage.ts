import type { CorpusFile, FileId } from "../../core/files.js";
import { type DocumentMap, NONE } from "../../snapshot/documents.js";
import type { Snapshot } from "../../snapshot/snapshot.js";
import type { Space, VectorSegment } from "../../snapshot/vectors/vector-segment.js";
import type { VectorDatabase, VectorSize } from "../../store/text-vectors.js";
import type { VectorContext } from "./context.js";

/** Which of some files have their vectors. Identical files count once. */
export interface Coverage {
  /** Undefined until the model has given a first vector. */
  stored: { space: Space; documents: DocumentMap<VectorSegment> } | undefined;
  /** In chunks. */
  embedded: number;
  missing: number;
  /** The files that lack a vector, or are not yet indexed. */
  pending: FileId[];
  /** Those of `pending` that no run has got to. */
  untried: FileId[];
}

export function databaseOf({ choice }: VectorContext): VectorDatabase {
  return choice.isRemote ? "user" : "artifacts";
}

/** Names the space of the remote model that was the first to have its name, or the second, and so on. */
export function spaceId({ choice }: VectorContext, generation: number): string {
  return generation === 0 ? `${choice.id()}` : `${choice.id()}-${generation}`;
}

export function knownSpace(context: VectorContext): (Space & VectorSize) | undefined {
  const { choice, store } = context;
  const id = choice.id();
  // The note is for the model's name, so it may be of another size or prefix.
  const chosen = choice.isRemote ? store.notes.vectors(choice.name).space : undefined;
  const embedder = id && chosen?.startsWith(id) ? chosen : id;
  const size = embedder ? store.vectorSize(databaseOf(context), embedder) : undefined;
  return embedder && size ? { embedder, ...size } : undefined;
}

/** That of a whole snapshot holds for as long as its two maps do. */
const measured = new WeakMap<DocumentMap<VectorSegment>, { snapshot: Snapshot; coverage: Coverage }>();

/** Counts what the segments have. Nothing else is ever taken as a sign that vectors are there. */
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
    // An earlier pack is not searched, and has no chunks.
    const missing = found
      ? (found.segment.missing[found.document] as number)
      : indexed?.segment.rowOf(indexed.document).chunkLengths.length;
    if (found) coverage.embedded += found.segment.chunkCount(found.document) - (missing ?? 0);
    if (missing === 0) continue;
    coverage.missing += missing ?? 0;
    coverage.pending.push(file);
    if (!found) coverage.untried.push(file);
  }
  return coverage;
}
