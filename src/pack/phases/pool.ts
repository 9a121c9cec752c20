import { required } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import type { RankedChunk } from "../../rank/chunk-scores.js";
import { type Hit, orderHits } from "../../rank/hits.js";
import type { RankedFile } from "../../rank/ranker.js";
import type { Signal } from "../../rank/weights.js";
import type { Facet, PhaseContext } from "./phase.js";

/** The most files from each source: the query's words, and the graph. */
const MAX_FILES = 30;

/** The files in which a facet looks. */
export async function poolOf(facet: Facet, context: PhaseContext): Promise<RankedFile[]> {
  const { ranker, seedLinks, scope, isEligible } = context;
  const { acceptsChunk } = facet;
  const acceptsFile = (file: CorpusFile): boolean =>
    isEligible(file.path) && (facet.acceptsFile?.(file) ?? true);
  const given = (facet.files?.map(({ path }) => path) ?? seedLinks.paths)
    .flatMap((path) => findPath(scope, path) ?? [])
    .filter(acceptsFile)
    .slice(0, MAX_FILES);
  const byWords = facet.files ? [] : await ranker.best({ limit: MAX_FILES, acceptsFile, acceptsChunk });
  const all = [...(await rank(given, context)), ...byWords];
  return [...new Map(all.map((ranked) => [ranked.file.path, ranked])).values()];
}

/** Ranks the files, keeping their order. A file that no retriever found has no signals. */
async function rank(
  files: readonly CorpusFile[],
  { ranker, packContext }: PhaseContext,
): Promise<RankedFile[]> {
  const paths = new Set(files.map(({ path }) => path));
  const found = await ranker.best({ limit: files.length, acceptsFile: ({ path }) => paths.has(path) });
  const outlines = await packContext.corpus.outlines(files);
  return files.map((file, index) => {
    const outline = required(outlines[index], "an outline");
    const blank = {
      score: 0,
      explain: (): Signal[] => [],
      probability: 1 / outline.chunks.length,
      isMatch: false,
    };
    const chunks = outline.chunks.map((chunk) => ({ ...chunk, ...blank }));
    const unranked = { file, outline, score: 0, signals: [], retrievers: [], probability: 0, chunks };
    return found.find((ranked) => ranked.file.path === file.path) ?? unranked;
  });
}

/** Scores a chunk against those of all files, as if it matched the query. */
export function hitOf(ranked: RankedFile, chunk: RankedChunk, { ranker }: PhaseContext): Hit {
  const isIt = ({ startLine }: { startLine: number }): boolean => startLine === chunk.startLine;
  const chunks = ranked.chunks.map((each) => (isIt(each) ? { ...each, isMatch: true } : each));
  const hits = orderHits([{ ...ranked, chunks }], ranker.query);
  return {
    ...required(
      hits.find((hit) => isIt(hit.chunk)),
      "a hit",
    ),
    ranked,
    chunk,
  };
}
