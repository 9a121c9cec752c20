import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { systemClock } from "../../src/core/clock.js";
import { sum } from "../../src/core/collections.js";
import { Run } from "../../src/core/run.js";
import type { Analyser } from "../../src/indexer/analyser.js";
import type { Source } from "../../src/indexer/source.js";
import { findNearest } from "../../src/indexer/vectors/nearness.js";
import { NEAREST } from "../../src/retrieve/semantic.js";
import { FileTable } from "../../src/snapshot/file-table.js";
import type { Layout } from "../../src/store/layout.js";
import { MemoryCache } from "../../src/store/memory-cache.js";
import { Store } from "../../src/store/store.js";
import { Writers } from "../../src/store/writers.js";
import { formatNumber } from "../../src/text/wording.js";
import { median } from "../measure.js";
import { percentile } from "../retrieval/averages.js";
import { EMBEDDER, type Filled } from "./fill.js";

const TOP = 10;

/** Times the search that the semantic retriever makes, and compares its nearest chunks with exact search's. */
export async function search(
  { dimensions, chunks, keys, queries }: Filled,
  layout: Layout,
): Promise<string[][]> {
  const scope = keys.toSorted().map((key) => ({ repo: "", path: key, hash: key, size: 0, language: "text" }));
  const sources = scope.map((file) => ({ path: file.path, file, searchKey: file.path }) as Source);
  const view = {
    sources,
    files: scope,
    table: new FileTable(scope),
    sourceOf: () => sources[0] as Source,
    serial: 0,
    isPrimary: true,
    siblings: () => [],
  };
  const [store, run] = [new Store(layout, systemClock, new Writers()), new Run()];
  // Outlines are read only for a filter on chunks.
  const ground = {
    view,
    store,
    memory: new MemoryCache(DEFAULT_SETTINGS.cache, systemClock),
    analyser: {} as Analyser,
    run,
  };
  const table = store.vectorTable({ embedder: EMBEDDER, dimensions });
  const loadStart = performance.now();
  await store.follow(table, run);
  const loadMs = performance.now() - loadStart;

  const [times, recalls]: [number[], number[]] = [[], []];
  for (const { vector, best } of queries) {
    const start = performance.now();
    await store.follow(table, run);
    const { files, chunksOf } = await findNearest(ground, table, Float32Array.from(vector), {
      scope,
      limit: NEAREST,
    });
    times.push(performance.now() - start);
    const found: [number, string][] = [];
    for (const { file } of files.slice(0, TOP))
      for (const [index, cosine] of Array.from(await chunksOf(file)).entries())
        found.push([cosine, `${file.path}:${index}`]);
    const top = found.sort((a, b) => b[0] - a[0]).slice(0, TOP);
    recalls.push(top.filter(([, id]) => best.includes(id)).length / TOP);
  }
  store.close();
  return [
    ["Chunks, in files", `${formatNumber(chunks)}, ${formatNumber(keys.length)}`],
    [
      "A query: median, 95th percentile",
      `${formatNumber(median(times))} ms, ${formatNumber(percentile(times, 0.95))} ms`,
    ],
    ["Of exact search's top 10", `${((sum(recalls, Number) / recalls.length) * 100).toFixed(1)}%`],
    ["Loading the sketches", `${formatNumber(loadMs)} ms`],
    ["Sketches in memory", `${formatNumber(table.kept.bytes / 1e6)} MB`],
    ["Peak memory of the process", `${formatNumber(process.resourceUsage().maxRSS / 1e3)} MB`],
  ];
}
