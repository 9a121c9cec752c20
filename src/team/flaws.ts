import * as z from "zod";

/** A failure that a reply holds in spite of its status. */
export interface Flaw {
  reason: string;
  /** Whether asking again would only meet it again. */
  isLasting: boolean;
}

/** By type, since a failed read has no status, and a query with too many clauses has 500. */
const LASTING =
  /^(index_not_found|index_closed|security|illegal_argument|parsing|x_content_parse|query_shard)_exception$|^too_many_/;

const cause = z.object({ type: z.string().optional(), reason: z.string().nullish() });

/** One search or one read of several in a request. */
export const failure = z.object({ error: cause.extend({ root_cause: z.array(cause).optional() }) });

export const shards = z.object({
  failed: z.number(),
  failures: z.array(z.object({ reason: cause })).optional(),
});

function flawOf({ type = "", reason }: z.output<typeof cause>): Flaw {
  return { reason: reason || type || "a shard failed", isLasting: LASTING.test(type) };
}

/** A search's own reason is only that its shards failed. */
export function flawOfFailure({ error }: z.output<typeof failure>): Flaw {
  return flawOf(error.root_cause?.[0] ?? error);
}

export function flawOfShards({ _shards }: { _shards: z.output<typeof shards> }): Flaw | undefined {
  return _shards.failed > 0 ? flawOf(_shards.failures?.[0]?.reason ?? {}) : undefined;
}

export function flawOfReads({ docs }: { docs: readonly object[] }): Flaw | undefined {
  const failed = docs.find((doc): doc is z.output<typeof failure> => "error" in doc);
  return failed && flawOfFailure(failed);
}
