import { inBatches, required } from "../../core/collections.js";
import type { Chunk } from "../../core/outline.js";
import type { Embedder } from "../../models/model.js";
import type { EmbedderChoice } from "../../models/models.js";
import { redactSecrets } from "../../secrets/secrets.js";
import type { MeaningQuery } from "../../snapshot/meaning.js";
import { Lines, shorten } from "../../text/lines.js";
import type { Source } from "../source.js";
import { sourceText } from "../source-text.js";
import type { VectorContext } from "./context.js";

export interface ChunkTexts {
  source: Source;
  /** One text for each chunk. A blank chunk's text is empty. */
  texts: string[];
}

/** Only a chunk of very long lines is longer than this, and its start is enough to embed. */
const MAX_CHARACTERS = 8000;
const BATCH_BYTES = 1024 * 1024;

/** Yields the texts to embed, a batch of files at a time. They contain no path, so a rename costs nothing. */
export async function* chunkTexts(
  context: VectorContext,
  sources: readonly Source[],
): AsyncGenerator<ChunkTexts[]> {
  const { analyser, files, choice, run } = context;
  for (const batch of inBatches(sources, BATCH_BYTES, ({ record }) => record.size)) {
    const outlines = await analyser.outlines(batch, { remember: false });
    const read: ChunkTexts[] = [];
    for (const [at, source] of batch.entries()) {
      await run.pause();
      const { text } = sourceText(await files.read(source.record), source.encoding, source.grammar);
      // The whole file is redacted at once, since a private key may span chunks.
      const shown = choice.isRemote ? redactSecrets(text) : text;
      read.push({ source, texts: textsOfChunks(shown, required(outlines[at], "an outline").chunks) });
    }
    yield read;
  }
}

export function textsOfChunks(text: string, chunks: readonly Chunk[]): string[] {
  const lines = new Lines(text);
  return chunks.map((chunk) => clip(lines.slice(chunk)));
}

/** Returns the text to embed for a query. */
export function textOfQuery(
  { kind }: Embedder,
  { isRemote }: EmbedderChoice,
  { text, gist }: Pick<MeaningQuery, "text" | "gist">,
): string {
  return kind === "static" ? gist : clip(isRemote ? redactSecrets(text) : text);
}

function clip(text: string): string {
  return shorten(text.trim(), MAX_CHARACTERS).toWellFormed();
}
