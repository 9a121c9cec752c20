import type { Shelf, VectorSize } from "../../store/vectors/by-text.js";
import type { Space } from "../../store/vectors/rows.js";
import { VectorTable } from "../../store/vectors/table.js";
import { distinct, type Source } from "../source.js";
import type { Ground } from "./ground.js";

/** What is stored of the vectors of some files, and what is not. Identical files count once. */
export interface Stock {
  /** Undefined until the model has given a first vector. */
  table: VectorTable | undefined;
  embedded: number;
  missing: number;
  /** Those that lack a vector, or are not yet indexed. */
  pending: Source[];
  /** Those of `pending` that no run has got to. */
  untried: Source[];
}

export function shelfOf({ choice }: Ground): Shelf {
  return choice.isRemote ? "user" : "artifacts";
}

export function knownSpace(ground: Ground): (Space & VectorSize) | undefined {
  const embedder = ground.choice.id();
  const size = embedder ? ground.store.vectorSize(shelfOf(ground), embedder) : undefined;
  return embedder && size ? { embedder, ...size } : undefined;
}

/** Counts stored rows. Nothing else is ever taken as a sign that vectors are there. */
export function takeStock(ground: Ground, sources: Iterable<Source> = ground.view.sources.values()): Stock {
  const table = loadTable(ground);
  const stock: Stock = { table, embedded: 0, missing: 0, pending: [], untried: [] };
  let contents: ReturnType<Ground["store"]["contents"]> | undefined;
  for (const source of distinct(sources)) {
    const row = table?.rows.get(source.searchKey);
    if (row) {
      stock.embedded += row.chunks - row.missing;
      stock.missing += row.missing;
      if (row.missing > 0) stock.pending.push(source);
      continue;
    }
    contents ??= ground.store.contents();
    const chunks = contents.get(source.searchKey)?.chunks;
    // An earlier pack is not searched.
    if (chunks === 0) continue;
    stock.missing += chunks ?? 0;
    stock.pending.push(source);
    stock.untried.push(source);
  }
  return stock;
}

function loadTable(ground: Ground): VectorTable | undefined {
  const { store, memory } = ground;
  const space = knownSpace(ground);
  if (!space) return undefined;
  const key = `vectors ${store.layout.index} ${space.embedder} ${space.dimensions}`;
  const table = memory.get<VectorTable>(key) ?? new VectorTable(space);
  store.refreshVectors(table);
  return memory.set(key, table, table.bytes);
}
