import type { Search, Seed } from "../retrieve/retriever.js";
import { redactSecrets } from "../secrets/secrets.js";
import { Lines, shorten } from "../text/lines.js";

/**
 * Scores how well each text answers the query, as log-odds. `paths` names each text's file. If the model fails, it
 * warns and returns undefined.
 */
export type RerankModel = (
  query: string,
  texts: readonly string[],
  paths: readonly string[],
) => Promise<number[] | undefined>;

/** How many of the best files the model reads. */
export const RERANKED_FILES = 10;
const CHUNKS_PER_FILE = 2;
const MAX_CHARACTERS = 2000;

/**
 * Scores the best chunks with a reranking model. Its score only adds to a file's, so no file can sink below those that
 * the model did not read.
 */
export async function rerank(
  { query, findings }: Search,
  seeds: readonly Seed[],
  rerankModel: RerankModel,
): Promise<void> {
  const read = seeds.flatMap(({ candidate, chunks }) =>
    chunks.slice(0, CHUNKS_PER_FILE).map(({ index, text }) => ({ candidate, index, text })),
  );
  if (read.length < 2) return;
  const texts: string[] = [];
  for (const { candidate, index, text } of read) {
    const { file, features } = candidate;
    // The model may be remote. Redaction comes before any cut, since a part of a key is not recognised.
    const shown =
      features.secrets.length > 0
        ? new Lines(redactSecrets(await candidate.text())).slice(features.chunk(index))
        : text;
    texts.push(shorten(`${file.path}\n${shown}`, MAX_CHARACTERS));
  }
  const paths = read.map(({ candidate }) => candidate.file.path);
  const scores = await rerankModel(shorten(redactSecrets(query.text), MAX_CHARACTERS), texts, paths);
  if (!scores) return;
  // Models differ in their range, so the scores are normalised to run from 0 to 1.
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  for (const [at, { candidate, index }] of read.entries()) {
    const value = ((scores[at] ?? least) - least) / (most - least || 1);
    findings.measureAt("rerank", candidate.id, value);
    candidate.column("chunk-rerank")[index] = value;
  }
}
