import { type CorpusFile, findFile } from "../../core/corpus.js";
import type { MeaningQuery, NearFile, Nearness } from "../../core/meaning.js";
import { byPath } from "../../core/paths.js";
import { dot, normalise } from "../../models/model.js";
import { Probe, type Vectors } from "../../store/vectors/codec.js";
import { likeliest } from "../../store/vectors/nearest.js";
import type { VectorRow, VectorTable } from "../../store/vectors/table.js";
import type { Source } from "../source.js";
import type { Ground } from "./ground.js";

/** Up to this many chunks, every vector is read. Beyond that, the sketches choose which. */
const EXACT_CHUNKS = 20_000;

/** Finds the nearest of the files that the query's filters leave. */
export async function findNearest(
  { view, store, analyser, run }: Pick<Ground, "view" | "store" | "analyser" | "run">,
  table: VectorTable,
  vector: Float32Array,
  { scope, limit, acceptsChunk }: Pick<MeaningQuery, "scope" | "limit" | "acceptsChunk">,
): Promise<Omit<Nearness, "coverage">> {
  const rowOf = (source: Source | undefined): VectorRow | undefined =>
    source && table.rows.get(source.searchKey);
  const read = (row: VectorRow | undefined): Vectors | undefined => row && store.vectors(row, vector.length);
  const probe = new Probe(vector);
  const found: { file: CorpusFile; best: number; vectors: Vectors }[] = [];
  for (const some of roundsToRead(view.sources, scope, table, vector)) {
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
  return { files, chunksOf: async ({ path }) => read(rowOf(view.sources.get(path)))?.cosines(probe) ?? [] };
}

function* roundsToRead(
  sources: ReadonlyMap<string, Source>,
  scope: readonly CorpusFile[],
  table: VectorTable,
  vector: Float32Array,
): Generator<Source[]> {
  const hasVectors = (row: VectorRow | undefined): row is VectorRow => !!row && row.missing < row.chunks;
  const few: Source[] = [];
  let chunks = 0;
  for (const { path } of scope) {
    const source = sources.get(path);
    const row = source && table.rows.get(source.searchKey);
    if (!source || !hasVectors(row)) continue;
    few.push(source);
    chunks += row.chunks;
    if (chunks > EXACT_CHUNKS) break;
  }
  if (chunks <= EXACT_CHUNKS) return yield few;
  // Scanning every row takes less time than finding those of the scope.
  for (const round of likeliest([...table.rows.values()], vector)) {
    const keys = new Set(round.filter(hasVectors).map(({ key }) => key));
    const some: Source[] = [];
    for (const source of sources.values())
      if (keys.has(source.searchKey) && findFile(scope, source.file.path)) some.push(source);
    yield some;
  }
}
