import * as z from "zod";
import type { Endpoint } from "../../remote/endpoint.js";
import { malformed } from "../../remote/failures.js";
import { plural } from "../../text/wording.js";

/** A server that converts protocol buffers to JSON, as Gemini's does, omits a field whose value is 0. */
export const resultIndex = z
  .int()
  .nullish()
  .transform((index) => index ?? 0);

/** Puts a reply's results in the order of the texts. Throws unless each text has exactly one. */
export function byIndex<T extends { index: number }>(endpoint: Endpoint, results: T[], count: number): T[] {
  if (results.length !== count)
    throw malformed(endpoint, `it has ${plural(results.length, "result")} for ${plural(count, "text")}`);
  const sorted = results.toSorted((a, b) => a.index - b.index);
  if (sorted.some(({ index }, place) => index !== place))
    throw malformed(endpoint, "an index is repeated or missing");
  return sorted;
}
