import { outlineText } from "../outline/outliner.js";
import { parserBytes } from "../outline/parser.js";
import { plainOutline } from "../outline/plain.js";
import { findSecrets, redactSecrets } from "../secrets/secrets.js";
import { buildFeatures } from "../snapshot/features.js";
import { packOutline, unpackOutline } from "../store/packed-outline.js";
import { filterOf } from "../text/trigram-filter.js";
import { type DocumentTerms, termsOfDocument } from "./document-terms.js";
import { sourceText } from "./source-text.js";

export interface AnalysisJob {
  bytes: Uint8Array;
  encoding: string;
  grammar: string | undefined;
  deadlineMs: number;
  /** The stored outline, where there is one. */
  outline?: Uint8Array;
  /** Why an earlier attempt failed. The file is then treated as plain text. */
  problem?: string;
  wantTerms: boolean;
  /** Whether to also build the trigram filter and the features. */
  wantDocument?: boolean;
  /** Set for a file that leaves the machine. Everything is then built from its redacted text. */
  redact?: boolean;
}

export interface Analysis {
  /** The outline, packed for the store. It is absent when the job already had a valid one. */
  outline?: Uint8Array;
  parseTimeMs: number;
  /** The memory that the thread's parser now holds. */
  parserBytes: number;
  terms?: DocumentTerms;
  document?: { filter: Uint8Array; features: Uint8Array };
  /** With `redact`: the redacted text, and where the secrets were. */
  redacted?: { text: string; secrets: { kind: string; line: number }[] };
}

/** Does all the analysis of one file's text. It runs in a worker thread. */
export async function analyse(job: AnalysisJob): Promise<Analysis> {
  const bytes = Buffer.from(job.bytes.buffer, job.bytes.byteOffset, job.bytes.length);
  const { text: original, problem = job.problem } = sourceText(bytes, job.encoding, job.grammar);
  const secrets = job.redact ? findSecrets(original).map(({ kind, line }) => ({ kind, line })) : [];
  const text = secrets.length > 0 ? redactSecrets(original) : original;
  const start = performance.now();
  const stored = job.outline && unpackOutline(job.outline).value;
  const outline =
    stored ?? (problem ? plainOutline(text, problem) : await outlineText(text, job.grammar, job.deadlineMs));
  return {
    parseTimeMs: performance.now() - start,
    parserBytes: parserBytes(),
    outline: stored ? undefined : packOutline(outline),
    terms: job.wantTerms ? termsOfDocument(text, outline) : undefined,
    document: job.wantDocument
      ? { filter: filterOf(text), features: buildFeatures(text, outline) }
      : undefined,
    redacted: job.redact ? { text, secrets } : undefined,
  };
}

/** Lists the buffers that can be many times as large as the file. Nothing else refers to them. */
export function buffersOf({ terms, document }: Analysis): ArrayBuffer[] {
  return [terms?.postings, document?.features].flatMap((each) => (each ? (each.buffer as ArrayBuffer) : []));
}
