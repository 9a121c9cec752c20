import type { CorpusFile } from "../../core/files.js";
import { placesIn } from "../../core/list-changes.js";
import { findPath } from "../../core/lists.js";
import { NumberList } from "../../core/numbers.js";
import { byPath } from "../../core/paths.js";
import { dot, normalise } from "../../models/model.js";
import type { MeaningQuery, NearFile, Nearness } from "../../snapshot/meaning.js";
import { likeliest, likeliestParts } from "../../store/vectors/nearest.js";
import type { VectorRow, VectorTable } from "../../store/vectors/table.js";
import { Holdings } from "../holdings.js";
import type { Source } from "../source.js";
import type { View } from "../view.js";
import type { Ground } from "./ground.js";
import { RowReader } from "./row-reader.js";

/** Up to this many chunks, every vector is read. Beyond that, the sketches choose which. */
const EXACT_CHUNKS = 20_000;

/** Finds the nearest of the files that the query's filters leave. */
export async function findNearest(
  { view, store, memory, analyser, run }: Pick<Ground, "view" | "store" | "memory" | "analyser" | "run">,
  table: VectorTable,
  vector: Float32Array,
  { scope, limit, acceptsChunk }: Pick<MeaningQuery, "scope" | "limit" | "acceptsChunk">,
): Promise<Omit<Nearness, "coverage">> {
  const reader = new RowReader({ store, memory }, table, vector);
  const found: { file: CorpusFile; best: number; row: VectorRow }[] = [];
  for (const { sources, rows, isExact } of roundsToRead(view, scope, table, vector)) {
    const outlines = acceptsChunk && (await analyser.outlines(sources, { remember: false }));
    // The sketches cannot tell which parts have a chunk that is accepted.
    const parts = isExact || acceptsChunk ? [] : likeliestParts(rows, vector);
    for (const [at, { file }] of sources.entries()) {
      if (at % 64 === 0) await run.pause();
      const row = rows[at] as VectorRow;
      let best = Number.NEGATIVE_INFINITY;
      const cosines = reader.cosines(row, parts[at]);
      for (let index = 0; index < cosines.length; index++) {
        const cosine = cosines[index] as number;
        const chunk = outlines?.[at]?.chunks[index];
        if (cosine > best && (!chunk || acceptsChunk?.(file.path, chunk))) best = cosine;
      }
      if (Number.isFinite(best)) found.push({ file, best, row });
    }
    if (found.length >= limit) break;
  }
  const files = found
    .sort((a, b) => b.best - a.best || byPath(a.file, b.file))
    .slice(0, limit)
    .flatMap(({ file, best, row }): NearFile[] => {
      const total = reader.total(row);
      return total ? [{ file, best, whole: dot(normalise(total), vector) }] : [];
    });
  return {
    files,
    async chunksOf({ path }): Promise<ArrayLike<number>> {
      const source = findPath(view.sources, path);
      const row = source && table.rowOf(source.searchKey);
      return row ? reader.cosines(row) : [];
    },
  };
}

interface Round {
  sources: Source[];
  /** One for each source. */
  rows: VectorRow[];
  isExact: boolean;
}

function* roundsToRead(
  { sources, files }: View,
  scope: readonly CorpusFile[],
  table: VectorTable,
  vector: Float32Array,
): Generator<Round> {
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
  const isExact = chunks <= EXACT_CHUNKS;
  for (const chosen of isExact ? [usable.filled] : likeliest(rows, usable.filled, vector)) {
    const [isChosen, round]: [Uint8Array, Round] = [
      new Uint8Array(isSeen.length),
      { sources: [], rows: [], isExact },
    ];
    for (const slot of chosen) isChosen[slot] = 1;
    for (let at = 0; at < slots.length; at++) {
      if (!isChosen[slots[at] as number]) continue;
      round.sources.push(sources[at] as Source);
      round.rows.push(rows[slots[at] as number] as VectorRow);
    }
    yield round;
  }
}
