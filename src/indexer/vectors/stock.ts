import type { Shelf, VectorSize } from "../../store/vectors/by-text.js";
import type { Space } from "../../store/vectors/rows.js";
import type { VectorTable } from "../../store/vectors/table.js";
import { Holdings } from "../holdings.js";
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
export async function takeStock(ground: Ground, sources = ground.view.sources): Promise<Stock> {
  const { store, run } = ground;
  const space = knownSpace(ground);
  const table = space && store.vectorTable(space);
  if (table) await store.follow(table, run);
  await store.follow(store.catalog, run);
  const stock: Stock = { table, embedded: 0, missing: 0, pending: [], untried: [] };
  const contents = new Holdings(store.catalog, "searchKey").slotsOf(sources);
  const rows = table && new Holdings(table, "searchKey").slotsOf(sources);
  const [isCounted, unindexed] = [new Uint8Array(store.catalog.slots.end), [] as Source[]];
  for (let at = 0; at < sources.length; at++) {
    const content = contents[at] as number;
    if (content === 0) unindexed.push(sources[at] as Source);
    if (content === 0 || isCounted[content]) continue;
    isCounted[content] = 1;
    const row = rows?.[at] ? table?.kept.rows[rows[at] as number] : undefined;
    // An earlier pack is not searched, and has no chunks.
    const missing = row ? row.missing : store.catalog.kept.chunkCount(content);
    if (row) stock.embedded += row.chunks - missing;
    if (missing === 0) continue;
    stock.missing += missing;
    stock.pending.push(sources[at] as Source);
    if (!row) stock.untried.push(sources[at] as Source);
  }
  for (const source of distinct(unindexed))
    for (const list of [stock.pending, stock.untried]) list.push(source);
  return stock;
}
