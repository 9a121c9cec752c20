import { sum } from "../core/collections.js";
import { findPath } from "../core/lists.js";
import { NumberList } from "../core/numbers.js";
import { snapshotInMemory } from "../indexer/segment-writer.js";
import { dot, normalise } from "../models/model.js";
import { type TermMatches, type TermQuery, termsOfVariants } from "../snapshot/corpus.js";
import { DocumentKeys } from "../snapshot/documents.js";
import type { FileTable } from "../snapshot/file-table.js";
import type { MeaningQuery, NearFile, Nearness } from "../snapshot/meaning.js";
import { cosineWith } from "../snapshot/meaning.js";
import { POSTING_WIDTH } from "../snapshot/postings/format.js";
import type { Sampling } from "../snapshot/postings/statistics.js";
import { termId } from "../snapshot/postings/term-ids.js";
import { Probe, Vectors } from "../snapshot/vectors/codec.js";
import { nearestOf } from "../snapshot/vectors/nearest.js";
import type { Candidates, GatherContext } from "./gather.js";
import type { Meaning } from "./question.js";
import type { TeamFile } from "./snapshot.js";
import { embedFiles } from "./vectors.js";

/** The assumed frequency of a term in each file that contains it but is not a candidate. */
const ASSUMED_TERM_FREQUENCY = 2;

/** Scores the candidates' postings as a local index would, with document frequencies from the cluster. */
export function matchesAmong(
  { snapshot, contents }: GatherContext,
  { files, frequencies }: Candidates,
  query: TermQuery,
): TermMatches {
  const terms = termsOfVariants(query.variants);
  const ids = [
    ...terms.flatMap((term) => [termId("text", term), termId("name", term)]),
    ...query.names.map((name) => termId("definition", name)),
  ];
  // The keys are signed, because V8 allocates an object for each number above that range.
  const seen = new Map(ids.map((id) => [id | 0, { documentCount: 0, occurrences: 0, lastFile: -1 }]));
  const indexed = files.map((file, index) => {
    const [all, kept] = [contents.get(file, "postings"), new NumberList()];
    for (let at = 0; at < all.postings.length; at += POSTING_WIDTH) {
      const tally = seen.get((all.postings[at] as number) | 0);
      if (!tally) continue;
      for (let part = 0; part < POSTING_WIDTH; part++) kept.push(all.postings[at + part] as number);
      tally.documentCount += Number(tally.lastFile !== index);
      tally.occurrences += all.postings[at + 3] as number;
      tally.lastFile = index;
    }
    return {
      ...all,
      key: [snapshot.table.idOf(file.path) as number, 0] as const,
      postings: new Uint32Array(kept.filled),
    };
  });

  const bytesOf = (some: readonly TeamFile[]): number => sum(some, ({ size }) => size) || 1;
  const sampling: Sampling = {
    documents: snapshot.files.length / (files.length || 1),
    words: bytesOf(snapshot.files) / bytesOf(files),
    terms: new Map(),
  };
  for (const term of terms) {
    const { documentCount = 0, occurrences = 0 } = seen.get(termId("text", term) | 0) ?? {};
    const others = Math.max(0, (frequencies.get(term) ?? 0) - documentCount);
    if (documentCount > 0)
      sampling.terms.set(term, {
        documents: 1 + others / documentCount,
        words: 1 + (others * ASSUMED_TERM_FREQUENCY) / occurrences,
      });
  }
  const isCounted = terms.every((term) => frequencies.has(term));
  return snapshotInMemory(snapshot.table, keysOf(snapshot.table), indexed).search(
    query,
    isCounted ? sampling : undefined,
  );
}

const keysByTable = new WeakMap<FileTable, DocumentKeys>();

/** Each file is its own document, keyed by the file's id. */
function keysOf(table: FileTable): DocumentKeys {
  const keys =
    keysByTable.get(table) ??
    new DocumentKeys(new Int32Array(table.files.length * 2).map((_, at) => (at % 2 === 0 ? at / 2 : 0)));
  keysByTable.set(table, keys);
  return keys;
}

/**
 * Compares the query with every vector of the candidates. Returns undefined if no file in scope has this model's
 * vectors.
 */
export async function nearestAmong(
  { snapshot, contents }: GatherContext,
  { files }: Candidates,
  { model, vector }: Meaning,
  { scope, acceptsChunk, limit }: MeaningQuery,
): Promise<Nearness | undefined> {
  const [{ run }, { embedder }, probe] = [snapshot.cluster, model, new Probe(vector)];
  const isStatic = embedder.kind === "static";
  // Only a static model embeds the workspace's changed files. Any other takes too long, or costs money, for one
  // request.
  const isUsable = (file: TeamFile): boolean => (file.id ? file.model === model.id : isStatic);
  const coverage = sum(scope, (file) => Number(isUsable(file))) / (scope.length || 1);
  if (!scope.some((file: TeamFile) => file.model === model.id)) return undefined;
  const vectorsOf = async (file: TeamFile): Promise<Vectors> => {
    await contents.load([file], file.id ? ["vectors"] : ["text", "outline"]);
    if (file.id) return new Vectors(contents.get(file, "vectors"), vector.length);
    const { rows } = await embedFiles(
      model,
      [{ text: contents.get(file, "text"), chunks: contents.get(file, "outline").chunks }],
      run,
    );
    return new Vectors(rows[0] as Uint8Array, vector.length);
  };

  const usable = files.filter((file) => isUsable(file) && findPath(scope, file.path));
  await contents.load(usable, ["vectors"]);
  const [near, known]: [NearFile[], Map<string, Float32Array>] = [[], new Map()];
  for (const file of usable) {
    await run.pause();
    const [vectors, { chunks }] = [await vectorsOf(file), contents.get(file, "outline")];
    const cosines = vectors.cosines(probe);
    known.set(file.path, cosines);
    const accepted = cosines.filter(
      (_, at) => !chunks[at] || (acceptsChunk?.(file.path, chunks[at]) ?? true),
    );
    if (accepted.length > 0)
      near.push({
        file,
        best: accepted.reduce((a, b) => Math.max(a, b)),
        whole: dot(normalise(vectors.total()), vector),
      });
  }
  return {
    files: nearestOf(near, limit),
    coverage,
    chunksOf: async (file) =>
      known.get(file.path) ?? (isUsable(file) ? (await vectorsOf(file)).cosines(probe) : []),
    ...cosineWith(embedder, vector),
  };
}
