import type { TermMatches } from "../../core/corpus.js";
import type { Page } from "../page.js";
import { READINGS } from "../query/query.js";
import type { Search } from "../retriever.js";

/** BM25 of each file, of its chunks and of its names, for each reading of the query. */
export function matchWords({ findings }: Search, { candidates }: TermMatches): (page: Page) => void {
  const columns = READINGS.map((reading) => ({
    file: findings.column(`file-${reading}`),
    best: findings.column(`best-chunk-${reading}`),
    top: findings.column(`top-chunks-${reading}`),
    names: findings.column(`names-${reading}`),
  }));
  for (const { file, scores } of candidates) {
    const index = findings.indexOf(file.path);
    if (index === undefined) continue;
    findings.found.add(index);
    for (const [reading, { text, names, chunks }] of scores.entries()) {
      const column = columns[reading] as (typeof columns)[number];
      const [first, second, third] = bestThree(chunks);
      column.file[index] = text;
      column.names[index] = names;
      column.best[index] = first;
      column.top[index] = second + third;
    }
  }
  const byPath = new Map(candidates.map(({ file, scores }) => [file.path, scores]));
  return (page) => {
    for (const [index, reading] of READINGS.entries())
      page.column(`chunk-${reading}`).set(byPath.get(page.file.path)?.[index]?.chunks ?? []);
  };
}

function bestThree(values: ArrayLike<number>): [number, number, number] {
  let [first, second, third] = [0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i] as number;
    if (value <= third) continue;
    third = Math.min(second, value);
    second = Math.max(second, Math.min(first, value));
    first = Math.max(first, value);
  }
  return [first, second, third];
}
