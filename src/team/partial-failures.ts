import * as z from "zod";

/** A failure inside a reply whose HTTP status reports success. */
export interface PartialFailure {
  reason: string;
  /** Whether a retry would fail in the same way. */
  isPermanent: boolean;
}

/** Failures are classified by type, because a failed read has no status and a query with too many clauses has 500. */
const PERMANENT =
  /^(index_not_found|index_closed|security|illegal_argument|parsing|x_content_parse|query_shard)_exception$|^too_many_/;

const cause = z.object({ type: z.string().optional(), reason: z.string().nullish() });

/** The failure of one search or read among several in a request. */
export const failure = z.object({ error: cause.extend({ root_cause: z.array(cause).optional() }) });

export const shards = z.object({
  failed: z.number(),
  failures: z.array(z.object({ reason: cause })).optional(),
});

function failureIn({ type = "", reason }: z.output<typeof cause>): PartialFailure {
  return { reason: reason || type || "a shard failed", isPermanent: PERMANENT.test(type) };
}

/** Prefers the root cause, because a search's own reason says only that its shards failed. */
export function failureOfItem({ error }: z.output<typeof failure>): PartialFailure {
  return failureIn(error.root_cause?.[0] ?? error);
}

export function failureOfShards({
  _shards,
}: {
  _shards: z.output<typeof shards>;
}): PartialFailure | undefined {
  return _shards.failed > 0 ? failureIn(_shards.failures?.[0]?.reason ?? {}) : undefined;
}

export function failureOfReads({ docs }: { docs: readonly object[] }): PartialFailure | undefined {
  const failed = docs.find((doc): doc is z.output<typeof failure> => "error" in doc);
  return failed && failureOfItem(failed);
}
