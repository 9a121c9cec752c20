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

/** Refers to a document in the files index. A document never changes, and its id is never reused for other content. */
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

const mgetReply = z.object({
  docs: z.array(
    z.union([
      failure,
      z.object({ found: z.boolean(), fields: z.record(z.string(), z.tuple([z.string()])).optional() }),
    ]),
  ),
});

/** Reads the named parts of each document. A document that is gone gives undefined. */
export async function readParts(
  cluster: Cluster,
  refs: readonly DocumentRef[],
  parts: readonly Part[],
): Promise<(Parts | undefined)[]> {
  if (refs.length === 0) return [];
  const { docs } = await cluster.call({
    path: `/${cluster.files}/_mget?stored_fields=${parts.join()}`,
    body: { docs: refs.map(({ repo, id }) => ({ _id: id, routing: repo })) },
    reply: mgetReply,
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

/** Makes everything written so far searchable. */
export async function refresh(cluster: Cluster): Promise<void> {
  await cluster.call({
    path: `/${cluster.files}/_refresh`,
    reply: z.object({ _shards: shards }),
    failureIn: failureOfShards,
  });
}

export interface SearchResult {
  hits: DocumentRef[];
  /** The number of matches, if the search set `track_total_hits`. */
  total: number;
  /** The buckets of the search's `filters` aggregation named `counts`, if it has one. */
  counts: Record<string, { doc_count: number }>;
}

const value = z.tuple([z.string()]);
const searchReply = z.object({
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
/** Ids are read from doc values, because `_id` is stored with the blobs, which would all be read with it. */
const IDS_ONLY = { stored_fields: "_none_", docvalue_fields: ["id", "repo"], track_total_hits: false };

/** Runs several searches at once, on the shards of these repositories or on all. */
export async function searchAll(
  cluster: Cluster,
  repos: readonly string[] | undefined,
  searches: readonly object[],
): Promise<SearchResult[]> {
  // Shards hold different repositories, so scores are comparable only with global term statistics.
  const header = {
    routing: repos?.join(),
    allow_partial_search_results: false,
    ...(repos?.length !== 1 && { search_type: "dfs_query_then_fetch" }),
  };
  const failureIn = (each: z.output<typeof searchReply | typeof failure>): PartialFailure | undefined => {
    if ("error" in each) return failureOfItem(each);
    return each.timed_out ? { reason: "a search timed out", isPermanent: false } : failureOfShards(each);
  };
  const { responses } = await cluster.call({
    path: `/${cluster.files}/_msearch`,
    body: searches.flatMap((search) => [header, { ...IDS_ONLY, ...search }]),
    reply: z.object({ responses: z.array(z.union([failure, searchReply])).length(searches.length) }),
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
