import { NumberList } from "../../core/numbers.js";
import { TermCounter } from "../../text/term-counter.js";

export interface CountJob {
  terms: readonly string[];
  /** Several texts in UTF-8, end to end. `ends` has the offset at which each ends. */
  bytes: Uint8Array;
  ends: readonly number[];
}

export interface Counts {
  /** By text, its number of words. */
  lengths: number[];
  /** Triples of a text's index, a term's index and a count, for each term that a text has. */
  found: Int32Array;
}

/** The counter is cached, since all jobs of one request have the same terms. */
let last: { key: string; counter: TermCounter } | undefined;

export function countTerms({ terms, bytes, ends }: CountJob): Counts {
  const key = terms.join(" ");
  if (last?.key !== key) last = { key, counter: new TermCounter(terms) };
  const [{ counter }, found] = [last, new NumberList()];
  const lengths = ends.map((end, text) => {
    const start = ends[text - 1] ?? 0;
    const length = counter.count(Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start));
    for (let term = 0; term < terms.length; term++) {
      if (counter.counts[term] === 0) continue;
      found.push(text);
      found.push(term);
      found.push(counter.counts[term] as number);
    }
    return length;
  });
  return { lengths, found: found.filled.slice() };
}
