import type { LineRange } from "../core/outline.js";
import type { Count } from "../text/truncation.js";
import { checkText } from "./checks.js";

/** One thing that was cut, and why. */
export interface Truncation {
  section: string;
  reason: string;
  /** For a file, the lines that were left out. */
  dropped?: LineRange[];
}

export interface Metadata {
  estimatedTokens: number;
  /** Whether anything was cut. `truncations` says what. */
  truncated: boolean;
  truncations: Truncation[];
  /** The result's keys, other than `_metadata`. */
  sections: string[];
  warnings: string[];
}

export type WithMetadata<T> = T & { _metadata: Metadata };

export interface TokenOptions {
  /** Counts a text's tokens, in place of `estimateTokens`. */
  tokenizer?: Count;
}

/** Characters divided by four, rounded down. */
export function estimateTokens(text: string): number {
  checkText("text", text);
  return Math.floor(text.length / 4);
}

export function withMetadata<T extends object>(
  sections: T,
  {
    estimatedTokens,
    truncations,
    warnings = [],
  }: Pick<Metadata, "estimatedTokens" | "truncations"> & Partial<Metadata>,
): WithMetadata<T> {
  const _metadata = {
    estimatedTokens,
    truncated: truncations.length > 0,
    truncations,
    sections: Object.keys(sections),
    warnings,
  };
  return { ...sections, _metadata };
}
