import type { Search, Seed } from "../retrieve/retriever.js";
import { redactSecrets } from "../secrets/secrets.js";
import { Lines, shorten } from "../text/lines.js";

/** How well each text answers the query, as log-odds. `paths` has each text's file. Undefined if the model cannot say, which it has warned of. */
export type RerankModel = (
  query: string,
  texts: readonly string[],
  paths: readonly string[],
) => Promise<number[] | undefined>;

/** The model reads this many of the best files, by this many of their best chunks. */
export const RERANKED_FILES = 10;
const CHUNKS_PER_FILE = 2;
const MAX_CHARACTERS = 2000;

/** Has a model read the query beside each of the best chunks. Its verdict is one more signal, so it cannot sink a file below those that it did not read. */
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
  // Models differ in their range, so the worst that was read gets 0 and the best 1.
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  for (const [at, { candidate, index }] of read.entries()) {
    const value = ((scores[at] ?? least) - least) / (most - least || 1);
    findings.measureAt("rerank", candidate.id, value);
    candidate.column("chunk-rerank")[index] = value;
  }
}
