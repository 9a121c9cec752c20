import { getOrCreate } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import type { CorpusFile } from "../../core/files.js";
import type { LineRange } from "../../core/outline.js";
import { formatRange } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import type { Ranker } from "../../rank/ranker.js";
import type { CandidateFile } from "../../retrieve/candidate-file.js";
import { KeyWords } from "../../retrieve/query/key-words.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { Lines } from "../../text/lines.js";
import { excerptOfLine, longLineWarning, MAX_LINE_LENGTH } from "../../text/truncation.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";

/** A file that a result comes from. */
export interface ShownFile {
  candidate: CandidateFile;
  /** Returns a chunk's text, redacted if requested. A line over the budget is cut to its matching part. */
  contentOf(chunk: LineRange): string;
}

interface Limit {
  budget: number;
  tokenizer: Tokenizer;
  run: Run;
}

/** Returns a loader that reads each file once. Only files whose features list secrets are redacted. */
export function shownFiles(
  ranker: Ranker,
  guard: SecretGuard,
  { budget, tokenizer, run }: Limit,
): (file: CorpusFile) => Promise<ShownFile> {
  const known = new Map<string, Promise<ShownFile>>();
  const read = async (file: CorpusFile): Promise<ShownFile> => {
    const candidate = await ranker.candidateOf(file);
    const [{ features }, text] = [candidate, await candidate.text()];
    // Redaction keeps line numbers, but not offsets.
    const redacted = features.secrets.length > 0 ? new Lines(guard.clean(text)) : undefined;
    const contentOf = (chunk: LineRange): string => {
      const content = redacted?.slice(chunk) ?? features.chunkText(features.chunkAt(chunk.startLine), text);
      const isLongLine = chunk.startLine === chunk.endLine && content.length > MAX_LINE_LENGTH;
      if (!isLongLine || tokenizer.count(content) <= budget) return content;
      run.warn(longLineWarning(relativePath(run, file.path), chunk.startLine));
      const words = KeyWords.of(ranker.query);
      return `${excerptOfLine(content.trimEnd(), Math.min(MAX_LINE_LENGTH, budget), (part) => words.weigh(part))}\n`;
    };
    const contents = new Map<string, string>();
    return {
      candidate,
      contentOf: (chunk) => getOrCreate(contents, formatRange(chunk), () => contentOf(chunk)),
    };
  };
  return (file) => getOrCreate(known, file.path, () => read(file));
}
