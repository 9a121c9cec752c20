import { maxOf } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import { extensionOf } from "../core/paths.js";
import type { NearFile, Nearness } from "../snapshot/meaning.js";
import type { Page } from "./page.js";
import type { Retriever, Search } from "./retriever.js";
import { measureUnworded } from "./unworded.js";

/** How many files are asked for. */
export const NEAREST = 300;
/** Where there are fewer files than that, the one this far down the order stands for "not near". */
const BACKGROUND_SHARE = 0.75;
/** From here up, on a scale where the best code has 1, a file is a candidate and a chunk a match. */
const NEAR = 0.6;
const FOLDER_ENTRY = /^(index|mod|init|__init__)$/;

/** Finds the files whose chunks mean what the query does, in whatever words. */
export const semantic: Retriever = async (search) => {
  const { corpus, query, findings, acceptsChunk, isAlone, run } = search;
  const { text, gist } = query;
  const nearness = await corpus.nearest({ text, gist, scope: findings.scope, acceptsChunk, limit: NEAREST });
  if (nearness === "off" && isAlone) run.warn("The embedder is off, so nothing can be found by meaning.");
  if (!nearness || nearness === "off") return {};
  const { files, coverage } = nearness;
  const [best, whole] = [scaleOf(files, "best"), scaleOf(files, "whole")];
  const hasWordMatch = findings.found.length > 0;
  for (const near of files) {
    const { path } = near.file;
    // The nearest of a few may be far, so an unfinished index has less say.
    findings.measure("meaning", path, best(near.best) * coverage);
    findings.measure("meaning-file", path, whole(near.whole) * coverage);
    // A model that reads words in their order is worth hearing even where they match.
    if (!nearness.cosineOf)
      findings.measure("meaning-deep", path, ((best(near.best) + whole(near.whole)) / 2) * coverage);
    const value = Math.max(best(near.best), whole(near.whole), await measureName(search, path, nearness));
    if (isAlone || value >= NEAR) findings.nominate(path);
  }
  if (!isAlone && !hasWordMatch && findings.found.length > 0)
    run.warn("No file has any of the query's words, so these are only the nearest in meaning.");
  return {
    read: (page) => measurePage(search, page, nearness, best),
    async follow({ files: leads }): Promise<undefined> {
      measureUnworded(search, leads, nearness);
    },
  };
};

/** Each model has its own range of cosines. This maps that of a file that is not near to 0, and the best code's to 1. */
function scaleOf(files: readonly NearFile[], figure: "best" | "whole"): (cosine: number) => number {
  const cosines = files.map((near) => near[figure]).sort((a, b) => b - a);
  const [first = 0] = cosines;
  const place = files.length < NEAREST ? Math.floor(files.length * BACKGROUND_SHARE) : NEAREST - 1;
  // Among a few files, all may be near.
  const floor = Math.min(cosines[place] ?? 0, first * 0.8);
  const code = files.filter(({ file }) => roleOf(file.path) === "source");
  const span = Math.max(maxOf(code.map((near) => near[figure])) - floor, (first - floor) / 1.25);
  return (cosine) => (span > 0 ? (cosine - floor) / span : 0);
}

async function measurePage(
  search: Search,
  page: Page,
  nearness: Nearness,
  scale: (cosine: number) => number,
): Promise<void> {
  await measureName(search, page.file.path, nearness);
  const values = Array.from(await nearness.chunksOf(page.file), scale);
  const best = values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
  if (values.length === page.outline.chunks.length) {
    page.column("chunk-meaning").set(values.map((value) => Math.max(0, 1 - (best - value) / 2)));
    page.column("chunk-nearest").set(values.map((value) => (value >= NEAR ? value : 0)));
  }
}

/** A name is short, so it can be near where the rest of its file dilutes it. */
async function measureName({ findings }: Search, path: string, { cosineOf }: Nearness): Promise<number> {
  if (!cosineOf) return 0;
  const parts = path.slice(0, path.length - extensionOf(path).length).split("/");
  const name = parts.findLast((part) => !FOLDER_ENTRY.test(part)) ?? "";
  const value = 2 * (await cosineOf(name));
  findings.measure("meaning-name", path, value);
  return value;
}
