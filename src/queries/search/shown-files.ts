import { getOrCreate } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import type { LineRange } from "../../core/outline.js";
import type { Ranker } from "../../rank/ranker.js";
import type { CandidateFile } from "../../retrieve/candidate-file.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { Lines } from "../../text/lines.js";

/** A file that a result comes from. */
export interface ShownFile {
  candidate: CandidateFile;
  /** One chunk's text, redacted if the request asks for that. */
  contentOf(chunk: LineRange): string;
}

/** Reads each file once. Its features tell whether it has secrets, so only such a file is scanned. */
export function shownFiles(ranker: Ranker, guard: SecretGuard): (file: CorpusFile) => Promise<ShownFile> {
  const known = new Map<string, Promise<ShownFile>>();
  const read = async (file: CorpusFile): Promise<ShownFile> => {
    const candidate = await ranker.candidateOf(file);
    const [{ features }, text] = [candidate, await candidate.text()];
    // Redaction keeps line numbers, but not offsets.
    const redacted = features.secrets.length > 0 ? new Lines(guard.clean(text)) : undefined;
    return {
      candidate,
      contentOf: (chunk) =>
        redacted?.slice(chunk) ?? features.chunkText(features.chunkAt(chunk.startLine), text),
    };
  };
  return (file) => getOrCreate(known, file.path, () => read(file));
}
