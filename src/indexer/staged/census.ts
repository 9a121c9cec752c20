import type { Run } from "../../core/run.js";
import { decodeAs, UTF8 } from "../../text/decode.js";
import { TermCounter } from "../../text/term-counter.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { Source } from "../source.js";

/** Where some terms occur in a list of files, which go by their indexes. */
export interface Census {
  /** By file, its number of words. */
  lengths: Uint32Array;
  /** By term, pairs of a file and a count. */
  holders: Map<string, number[]>;
}

/** Reads every file, and parses none. */
export async function takeCensus(
  { files, sources }: { files: FileSet; sources: readonly Source[] },
  terms: readonly string[],
  run: Run,
): Promise<Census> {
  const counter = new TermCounter(terms);
  const [lengths, lists] = [new Uint32Array(sources.length), terms.map((): number[] => [])];
  for (const [file, { record, encoding }] of sources.entries()) {
    await run.pause();
    run.progress("reading", file, sources.length);
    const bytes = await files.read(record);
    lengths[file] = counter.count(encoding === UTF8 ? bytes : Buffer.from(decodeAs(bytes, encoding)));
    const { counts } = counter;
    for (let term = 0; term < counts.length; term++)
      if (counts[term] !== 0) lists[term]?.push(file, counts[term] as number);
  }
  return { lengths, holders: new Map(terms.map((term, at) => [term, lists[at] as number[]])) };
}
