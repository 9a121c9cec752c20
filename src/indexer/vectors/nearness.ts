import type { CorpusFile } from "../../core/corpus.js";
import { placesIn } from "../../core/list-changes.js";
import { findPath } from "../../core/lists.js";
import type { MeaningQuery, NearFile, Nearness } from "../../core/meaning.js";
import { NumberList } from "../../core/numbers.js";
import { byPath } from "../../core/paths.js";
import { dot, normalise } from "../../models/model.js";
import { Probe, type Vectors } from "../../store/vectors/codec.js";
import { likeliest } from "../../store/vectors/nearest.js";
import type { VectorRow, VectorTable } from "../../store/vectors/table.js";
import { Holdings } from "../holdings.js";
import type { Source } from "../source.js";
import type { View } from "../view.js";
import type { Ground } from "./ground.js";

/** Up to this many chunks, every vector is read. Beyond that, the sketches choose which. */
const EXACT_CHUNKS = 20_000;
/** A file with this many has a near chunk for most queries, so its vectors stay in memory. */
const KEPT_CHUNKS = 24;

/** Finds the nearest of the files that the query's filters leave. */
export async function findNearest(
  { view, store, memory, analyser, run }: Pick<Ground, "view" | "store" | "memory" | "analyser" | "run">,
  table: VectorTable,
  vector: Float32Array,
  { scope, limit, acceptsChunk }: Pick<MeaningQuery, "scope" | "limit" | "acceptsChunk">,
): Promise<Omit<Nearness, "coverage">> {
  const rowOf = (source: Source | undefined): VectorRow | undefined =>
    source && table.rowOf(source.searchKey);
  const read = (row: VectorRow | undefined): Vectors | undefined => {
    if (!row || row.chunks < KEPT_CHUNKS) return row && store.vectors(row, vector.length);
    const key = `vectors ${table.spaceId} ${row.id}`;
    const known = memory.get<Vectors>(key);
    const vectors = known ?? store.vectors(row, vector.length);
    return known ?? (vectors && memory.set(key, vectors, vectors.bytes.length));
  };
  const probe = new Probe(vector);
  const found: { file: CorpusFile; best: number; vectors: Vectors }[] = [];
  for (const some of roundsToRead(view, scope, table, vector)) {
    const outlines = acceptsChunk && (await analyser.outlines(some, { remember: false }));
    for (const [at, source] of some.entries()) {
      if (at % 64 === 0) await run.pause();
      const [{ file }, vectors] = [source, read(rowOf(source))];
      let best = Number.NEGATIVE_INFINITY;
      const cosines = vectors?.cosines(probe) ?? [];
      for (let index = 0; index < cosines.length; index++) {
        const cosine = cosines[index] as number;
        const chunk = outlines?.[at]?.chunks[index];
        if (cosine > best && (!chunk || acceptsChunk?.(file.path, chunk))) best = cosine;
      }
      if (vectors && Number.isFinite(best)) found.push({ file, best, vectors });
    }
    if (found.length >= limit) break;
  }
  const files = found
    .sort((a, b) => b.best - a.best || byPath(a.file, b.file))
    .slice(0, limit)
    .map(
      ({ file, best, vectors }): NearFile => ({ file, best, whole: dot(normalise(vectors.total()), vector) }),
    );
  return {
    files,
    chunksOf: async ({ path }) => read(rowOf(findPath(view.sources, path)))?.cosines(probe) ?? [],
  };
}

function* roundsToRead(
  { sources, files }: View,
  scope: readonly CorpusFile[],
  table: VectorTable,
  vector: Float32Array,
): Generator<Source[]> {
  // A copy, since the table may move on between rounds.
  const [{ rows }, slots] = [table.kept, new Holdings(table, "searchKey").slotsOf(sources).slice()];
  const inScope = placesIn(files, scope);
  const [isSeen, usable] = [new Uint8Array(rows.length), new NumberList()];
  let chunks = 0;
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] as number;
    const row = rows[slot] as VectorRow;
    if (inScope[at] === -1 || row.missing >= row.chunks) {
      slots[at] = 0;
      continue;
    }
    chunks += row.chunks;
    if (!isSeen[slot]) usable.push(slot);
    isSeen[slot] = 1;
  }
  for (const round of chunks <= EXACT_CHUNKS ? [usable.filled] : likeliest(rows, usable.filled, vector)) {
    const [isChosen, some] = [new Uint8Array(isSeen.length), [] as Source[]];
    for (const slot of round) isChosen[slot] = 1;
    for (let at = 0; at < slots.length; at++)
      if (isChosen[slots[at] as number]) some.push(sources[at] as Source);
    yield some;
  }
}
