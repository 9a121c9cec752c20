import { sum } from "../../core/collections.js";
import type { Source } from "../source.js";

/** The time limits for answering an interactive request in a workspace that has no index yet. */
export interface Haste {
  /** The request waits for the index only if indexing is expected to take less than this. */
  indexingMs: number;
  /** Past its likeliest few files, a first answer parses more until it has spent this long on parsing. */
  parsingMs: number;
}

export const HASTE: Haste = { indexingMs: 600, parsingMs: 400 };

/** If the index is still far from complete this long after a first answer, nothing may be finishing it. */
export const HASTE_LASTS_MS = 30_000;

/** Rates in a new process: one thread's for code and plain text, and the main thread's for links and vectors. */
const BYTES_PER_MS = { parsed: 700, plain: 5000, serial: 3000 };
const MS_PER_FILE = 0.3;

/**
 * Estimates how long these files take to index. It reads no clock, so that a small workspace is waited for however busy
 * the machine is.
 */
export function expectedIndexingMs(sources: readonly Source[], threads: number): number {
  return sum(sources, ({ file: { size }, grammar }) => {
    const analysis = size / BYTES_PER_MS[grammar ? "parsed" : "plain"];
    return analysis / threads + size / BYTES_PER_MS.serial + MS_PER_FILE;
  });
}
