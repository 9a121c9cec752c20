import { outlineText } from "../outline/outliner.js";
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
  /** Why an earlier attempt failed. The file is then taken as plain text. */
  problem?: string;
  wantTerms: boolean;
  /** Whether to make the rest of what a segment holds too. */
  wantDocument?: boolean;
  /** For a file that leaves the machine: all is then made from its text without secrets. */
  redact?: boolean;
}

export interface Analysis {
  /** Packed for the store. Absent when the job had a sound one. */
  outline?: Uint8Array;
  parseTimeMs: number;
  terms?: DocumentTerms;
  document?: { filter: Uint8Array; features: Uint8Array };
  /** With `redact`: that text, and where the secrets were. */
  redacted?: { text: string; secrets: { kind: string; line: number }[] };
}

/** All the work on one file's text. It runs in a worker thread. */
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
    outline: stored ? undefined : packOutline(outline),
    terms: job.wantTerms ? termsOfDocument(text, outline) : undefined,
    document: job.wantDocument
      ? { filter: filterOf(text), features: buildFeatures(text, outline) }
      : undefined,
    redacted: job.redact ? { text, secrets } : undefined,
  };
}
