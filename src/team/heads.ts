import * as z from "zod";
import type { Cluster } from "./cluster.js";
import { failure, flawOfReads, flawOfShards, shards } from "./flaws.js";

const pages = z.array(z.object({ id: z.string(), hash: z.string() }));

/**
 * A repository's one changing document. It names the pages that list a commit's files, so replacing it is what
 * makes a push visible.
 */
const head = z.object({
  name: z.string(),
  /** One more with each push. It never starts again, so a removed repository keeps a head without pages. */
  generation: z.number(),
  isRemoved: z.boolean(),
  commit: z.string(),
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
  entries: pages,
  history: pages,
});

export type Head = z.output<typeof head>;
export type PageRef = Head["entries"][number];

/** A head as it was read, which `swapHead` replaces only if nobody else has. */
export interface Seen {
  head: Head;
  version: string;
}

const found = z.object({ _source: head, _seq_no: z.number(), _primary_term: z.number() });
const got = z.object({
  docs: z.array(z.union([found, z.object({ found: z.literal(false) }), failure])),
});
const listed = z.object({ _shards: shards, hits: z.object({ hits: z.array(z.object({ _source: head })) }) });
const LISTED_AT_A_TIME = 1000;

/** By name, the latest of those that exist. */
export async function readHeads(cluster: Cluster, names: readonly string[]): Promise<Map<string, Seen>> {
  if (names.length === 0) return new Map();
  const { docs } = await cluster.call({
    path: `/${cluster.repos}/_mget`,
    body: { ids: names },
    reply: got,
    flawOf: flawOfReads,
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

/** By name, without the removed ones. */
export async function listHeads(cluster: Cluster, filter: object = { match_all: {} }): Promise<Head[]> {
  const [heads, query]: [Head[], object] = [
    [],
    { bool: { filter: [filter, { term: { isRemoved: false } }] } },
  ];
  for (;;) {
    const after = heads.length > 0 && { search_after: [heads.at(-1)?.name] };
    const { hits } = await cluster.call({
      path: `/${cluster.repos}/_search`,
      body: { query, sort: ["name"], size: LISTED_AT_A_TIME, ...after },
      reply: listed,
      flawOf: flawOfShards,
    });
    for (const { _source } of hits.hits) heads.push(_source);
    if (hits.hits.length < LISTED_AT_A_TIME) return heads;
  }
}

/** False if the head is no longer `earlier`. That can be this very call's doing, when its first reply was lost. */
export async function swapHead(cluster: Cluster, earlier: Seen | undefined, next: Head): Promise<boolean> {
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
