import { maxOf } from "../core/collections.js";
import { SOURCE } from "../core/file-role.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { baseName, extensionOf, folderOf } from "../core/paths.js";
import type { NearFile, Nearness } from "../snapshot/meaning.js";
import type { CandidateFile } from "./candidate-file.js";
import type { Retriever } from "./retriever.js";
import { eachFile } from "./retriever.js";
import { measureSemanticFallback } from "./semantic-fallback.js";

/** How many nearest files are requested from the vector index. */
export const NEAREST = 300;
/** With fewer files than `NEAREST`, the file at this share of the ranking sets the baseline for "not near". */
const BACKGROUND_SHARE = 0.75;
/** A file is a candidate, and a chunk a match, from this similarity up. The best source file has 1. */
const NEAR = 0.6;
const FOLDER_ENTRIES = new Set(["index", "mod", "init", "__init__"]);

/** Finds the files whose chunks are near the query in meaning, by their embeddings. */
export const semantic: Retriever = async (search) => {
  const { corpus, query, findings, acceptsChunk, isAlone, run } = search;
  const { text, gist } = query;
  const nearness = await corpus.nearest({ text, gist, scope: findings.scope, acceptsChunk, limit: NEAREST });
  if (nearness === "off" && isAlone) run.warn("The embedder is off, so nothing can be found by meaning.");
  if (!nearness || nearness === "off") return {};
  const { files, coverage } = nearness;
  const ids = files.map(({ file }) => findings.idOf(file.path) ?? -1);
  const { roles } = findings.table;
  const code = files.filter((_, at) => roles[ids[at] as number] === SOURCE);
  const [best, whole] = [scaleOf(files, code, "best"), scaleOf(files, code, "whole")];
  const hasWordMatch = findings.found.length > 0;
  for (let at = 0; at < files.length; at++) {
    const near = files[at] as NearFile;
    const id = ids[at] as FileId;
    // The nearest of a few files may still be far, so the signals are scaled by the index's coverage.
    findings.measureAt("meaning", id, best(near.best) * coverage);
    findings.measureAt("meaning-file", id, whole(near.whole) * coverage);
    // A contextual model reads word order, so it adds information even where the keywords match.
    if (!nearness.cosineOf)
      findings.measureAt("meaning-deep", id, ((best(near.best) + whole(near.whole)) / 2) * coverage);
    const ofName = nameSimilarity(near.file, nearness);
    findings.measureAt("meaning-name", id, ofName);
    if (isAlone || Math.max(best(near.best), whole(near.whole), ofName) >= NEAR) findings.nominateAt(id);
  }
  if (!isAlone && !hasWordMatch && findings.found.length > 0)
    run.warn("No file has any of the query's words, so these are only the nearest in meaning.");
  const measured = new Set(ids);
  return {
    excessNearness: excessNearnessOf(code, nearness),
    measureFiles: eachFile(({ id, file }) => {
      if (!measured.has(id)) findings.measureAt("meaning-name", id, nameSimilarity(file, nearness));
    }),
    async measureChunks(candidates): Promise<void> {
      for (const candidate of candidates)
        measureChunks(candidate, await nearness.chunksOf(candidate.file), best);
    },
    follow({ files: seeds }): undefined {
      measureSemanticFallback(search, seeds, nearness);
    },
  };
};

/**
 * Returns a function that rescales cosines, whose range differs between models. A file that is not near gets 0, and the
 * best source file gets 1.
 */
function scaleOf(
  files: readonly NearFile[],
  code: readonly NearFile[],
  figure: "best" | "whole",
): (cosine: number) => number {
  const cosines = new Float64Array(files.map((near) => near[figure])).sort().reverse();
  const first = cosines[0] ?? 0;
  const place = files.length < NEAREST ? Math.floor(files.length * BACKGROUND_SHARE) : NEAREST - 1;
  // Among a few files, all may be near.
  const floor = Math.min(cosines[place] ?? 0, first * 0.8);
  const span = Math.max(maxOf(code.map((near) => near[figure])) - floor, (first - floor) / 1.25);
  return (cosine) => (span > 0 ? (cosine - floor) / span : 0);
}

function measureChunks(
  candidate: CandidateFile,
  cosines: ArrayLike<number>,
  scale: (cosine: number) => number,
): void {
  if (cosines.length !== candidate.features.chunkCount) return;
  const [meaning, nearest] = [candidate.column("chunk-meaning"), candidate.column("chunk-nearest")];
  let best = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < cosines.length; at++) best = Math.max(best, scale(cosines[at] as number));
  for (let at = 0; at < cosines.length; at++) {
    const value = scale(cosines[at] as number);
    meaning[at] = Math.max(0, 1 - (best - value) / 2);
    if (value >= NEAR) nearest[at] = value;
  }
}

/** Compares the query with the file's name, which can be near even when the rest of the file dilutes the match. */
function nameSimilarity({ path }: CorpusFile, { cosineOf }: Nearness): number {
  if (!cosineOf) return 0;
  let stem = path.slice(0, path.length - extensionOf(path).length);
  while (FOLDER_ENTRIES.has(baseName(stem))) stem = folderOf(stem);
  return 2 * cosineOf(baseName(stem));
}

/** The signals scale the nearest code to 1, however far it is. This measures how far, and is 0 where that is unknown. */
function excessNearnessOf(code: readonly NearFile[], { usualCosine, coverage }: Nearness): number {
  if (usualCosine === undefined || coverage < 1 || code.length === 0) return 0;
  return (maxOf(code.map(({ best }) => best)) + maxOf(code.map(({ whole }) => whole))) / 2 - usualCosine;
}
