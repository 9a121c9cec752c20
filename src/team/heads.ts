import * as z from "zod";
import type { Cluster } from "./cluster.js";
import { failure, failureOfReads, failureOfShards, shards } from "./partial-failures.js";

const pages = z.array(z.object({ id: z.string(), hash: z.string() }));

/**
 * A repository's one changing document. It names the pages that list a commit's files, so replacing it is what
 * makes a push visible.
 */
const head = z.object({
  name: z.string(),
  /** Rises with each push. The count never restarts, so a removed repository keeps a head without pages. */
  generation: z.number(),
  isRemoved: z.boolean(),
  commit: z.string(),
  /** The short ids of the commits just before it. Release 1.0.0 wrote none. */
  ancestors: z.array(z.string()).optional(),
  /** In milliseconds. */
  committedAt: z.number(),
  pushedAt: z.number(),
  /** A hash of the remote's address, and the folder that was pushed. A checkout is known by them. */
  origin: z.string().optional(),
  folder: z.string(),
  files: z.number(),
  bytes: z.number(),
  /** As the settings name it. */
  embedder: z.string().optional(),
  /** A remote model's id, and in base64 its vector of a fixed text. Release 1.0.0 wrote none. */
  probe: z.object({ model: z.string(), vector: z.string() }).optional(),
  entries: pages,
  history: pages,
});

export type Head = z.output<typeof head>;
export type PageRef = Head["entries"][number];

/** A head with its version, for the compare-and-swap in `swapHead`. */
export interface VersionedHead {
  head: Head;
  version: string;
}

const found = z.object({ _source: head, _seq_no: z.number(), _primary_term: z.number() });
const got = z.object({
  docs: z.array(z.union([found, z.object({ found: z.literal(false) }), failure])),
});
const listed = z.object({ _shards: shards, hits: z.object({ hits: z.array(z.object({ _source: head })) }) });
const HITS_PER_SEARCH = 1000;

/** The current heads of the named repositories that exist. */
export async function readHeads(
  cluster: Cluster,
  names: readonly string[],
): Promise<Map<string, VersionedHead>> {
  if (names.length === 0) return new Map();
  const { docs } = await cluster.call({
    path: `/${cluster.repos}/_mget`,
    body: { ids: names },
    reply: got,
    failureIn: failureOfReads,
  });
  return new Map(
    docs
      .filter((doc) => "_source" in doc)
      .map(({ _source, _seq_no, _primary_term }) => [
        _source.name,
        { head: _source, version: `if_seq_no=${_seq_no}&if_primary_term=${_primary_term}` },
      ]),
  );
}

/** Sorted by name, without removed repositories. */
export async function listHeads(cluster: Cluster, filter: object = { match_all: {} }): Promise<Head[]> {
  const [heads, query]: [Head[], object] = [
    [],
    { bool: { filter: [filter, { term: { isRemoved: false } }] } },
  ];
  for (;;) {
    const after = heads.length > 0 && { search_after: [heads.at(-1)?.name] };
    const { hits } = await cluster.call({
      path: `/${cluster.repos}/_search`,
      body: { query, sort: ["name"], size: HITS_PER_SEARCH, ...after },
      reply: listed,
      failureIn: failureOfShards,
    });
    for (const { _source } of hits.hits) heads.push(_source);
    if (hits.hits.length < HITS_PER_SEARCH) return heads;
  }
}

/** False if the head is no longer `earlier`. That also happens when this call's first attempt succeeded but its reply was lost. */
export async function swapHead(
  cluster: Cluster,
  earlier: VersionedHead | undefined,
  next: Head,
): Promise<boolean> {
  const condition = earlier?.version ?? "op_type=create";
  const reply = await cluster.call({
    path: `/${cluster.repos}/_doc/${encodeURIComponent(next.name)}?${condition}&refresh=true&require_alias=true`,
    method: "PUT",
    body: next,
    reply: z.union([z.object({ result: z.string() }), z.object({ status: z.literal(409) })]),
    allows: [409],
  });
  return "result" in reply;
}

/** The documents that a request has to read are gone, or soon will be, since a push has replaced their head. */
export class MovedError extends Error {
  constructor(readonly repo: string) {
    super(`${repo} was pushed while it was being read.`);
  }
}
