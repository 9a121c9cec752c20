import * as z from "zod";
import { sha256 } from "../core/sha256.js";
import type { Cluster } from "./cluster.js";
import {
  failure,
  failureOfItem,
  failureOfReads,
  failureOfShards,
  type PartialFailure,
  shards,
} from "./partial-failures.js";

/** A document of the index of files. It never changes, and its id is never used for other content. */
export interface DocumentRef {
  repo: string;
  id: string;
}

export type Part = "text" | "outline" | "postings" | "vectors" | "page";
export type Parts = Partial<Record<Part, Buffer>>;

/** The id includes the generation, so a push never deletes a document that a later push has written. */
export function documentId(repo: string, generation: number, ...content: string[]): string {
  return sha256(JSON.stringify([repo, generation, content])).slice(0, 24);
}

const got = z.object({
  docs: z.array(
    z.union([
      failure,
      z.object({ found: z.boolean(), fields: z.record(z.string(), z.tuple([z.string()])).optional() }),
    ]),
  ),
});

/** The parts of each document, or undefined for a document that is gone. */
export async function readParts(
  cluster: Cluster,
  refs: readonly DocumentRef[],
  parts: readonly Part[],
): Promise<(Parts | undefined)[]> {
  if (refs.length === 0) return [];
  const { docs } = await cluster.call({
    path: `/${cluster.files}/_mget?stored_fields=${parts.join()}`,
    body: { docs: refs.map(({ repo, id }) => ({ _id: id, routing: repo })) },
    reply: got,
    failureIn: failureOfReads,
  });
  return docs.map((doc) =>
    "error" in doc || !doc.found
      ? undefined
      : Object.fromEntries(
          Object.entries(doc.fields ?? {}).map(([part, [data]]) => [part, Buffer.from(data, "base64")]),
        ),
  );
}

/** Makes all that was written searchable. */
export async function refresh(cluster: Cluster): Promise<void> {
  await cluster.call({
    path: `/${cluster.files}/_refresh`,
    reply: z.object({ _shards: shards }),
    failureIn: failureOfShards,
  });
}

export interface Found {
  hits: DocumentRef[];
  /** With `track_total_hits`. */
  total: number;
  /** By the keys of a `filters` aggregation that is named `counts`. */
  counts: Record<string, { doc_count: number }>;
}

const value = z.tuple([z.string()]);
const answer = z.object({
  _shards: shards,
  timed_out: z.boolean(),
  hits: z.object({
    total: z.object({ value: z.number() }).optional(),
    hits: z.array(z.object({ fields: z.object({ id: value, repo: z.array(z.string()) }) })),
  }),
  aggregations: z
    .object({ counts: z.object({ buckets: z.record(z.string(), z.object({ doc_count: z.number() })) }) })
    .optional(),
});
/** A document's `_id` is stored with its blobs, which would all be read for it. */
const LEAN = { stored_fields: "_none_", docvalue_fields: ["id", "repo"], track_total_hits: false };

/** Runs several searches at once, on the shards of these repositories or on all. */
export async function searchAll(
  cluster: Cluster,
  repos: readonly string[] | undefined,
  searches: readonly object[],
): Promise<Found[]> {
  // Shards hold different repositories, so their own statistics would not give scores that compare.
  const header = {
    routing: repos?.join(),
    allow_partial_search_results: false,
    ...(repos?.length !== 1 && { search_type: "dfs_query_then_fetch" }),
  };
  const failureIn = (each: z.output<typeof answer | typeof failure>): PartialFailure | undefined => {
    if ("error" in each) return failureOfItem(each);
    return each.timed_out ? { reason: "a search timed out", isPermanent: false } : failureOfShards(each);
  };
  const { responses } = await cluster.call({
    path: `/${cluster.files}/_msearch`,
    body: searches.flatMap((search) => [header, { ...LEAN, ...search }]),
    reply: z.object({ responses: z.array(z.union([failure, answer])).length(searches.length) }),
    failureIn: (reply) => reply.responses.map(failureIn).find(Boolean),
  });
  return responses
    .filter((each) => "hits" in each)
    .map(({ hits, aggregations }) => ({
      hits: hits.hits.map(({ fields }) => ({ id: fields.id[0], repo: fields.repo[0] ?? "" })),
      total: hits.total?.value ?? 0,
      counts: aggregations?.counts.buckets ?? {},
    }));
}
