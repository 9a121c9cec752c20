import { sum } from "../../src/core/collections.js";
import { NEAREST } from "../../src/retrieve/semantic.js";
import { FileTable } from "../../src/snapshot/file-table.js";
import { NearestSearch, nearestOf } from "../../src/snapshot/vectors/nearest.js";
import type { IndexFolder } from "../../src/store/index-folder.js";
import { formatNumber } from "../../src/text/wording.js";
import { median } from "../measure.js";
import { percentile } from "../retrieval/averages.js";
import { type Filled, segmentsIn, viewOf } from "./fill.js";

const TOP = 10;

/** Times the search that the semantic retriever makes, and compares its nearest chunks with exact search's. */
export function search({ chunks, keys, queries }: Filled, index: IndexFolder): string[][] {
  const hashes = keys.toSorted();
  const table = new FileTable(
    hashes.map((hash) => ({ repo: "", path: hash, hash, size: 0, language: "text" })),
  );
  const documents = segmentsIn(index).map(viewOf(hashes));
  const [times, recalls]: [number[], number[]] = [[], []];
  for (const { vector, best } of queries) {
    const start = performance.now();
    const nearest = new NearestSearch(table, documents, Float32Array.from(vector));
    const [round = []] = nearest.rounds(table.files, NEAREST);
    const files = nearestOf(
      round.flatMap((file) => nearest.measure(file) ?? []),
      NEAREST,
    );
    times.push(performance.now() - start);
    const found = files.slice(0, TOP).flatMap(({ file: { path } }) =>
      Array.from(nearest.cosinesOf(table.idOf(path) ?? -1), (cosine, at) => ({
        cosine,
        id: `${path}:${at}`,
      })),
    );
    const top = found.sort((a, b) => b.cosine - a.cosine).slice(0, TOP);
    recalls.push(top.filter(({ id }) => best.includes(id)).length / TOP);
  }
  return [
    ["Chunks, in files", `${formatNumber(chunks)}, ${formatNumber(keys.length)}`],
    ["The first query, with loading", `${formatNumber(times[0] ?? 0)} ms`],
    [
      "A query: median, 95th percentile",
      `${formatNumber(median(times))} ms, ${formatNumber(percentile(times, 0.95))} ms`,
    ],
    ["Of exact search's top 10", `${((sum(recalls, Number) / recalls.length) * 100).toFixed(1)}%`],
    ["Peak memory of the process", `${formatNumber(process.resourceUsage().maxRSS / 1e3)} MB`],
  ];
}
