import * as z from "zod";
import { RepobriefError } from "../core/errors.js";
import type { Cluster } from "./cluster.js";
import { failure, failureOfReads, failureOfShards, shards } from "./partial-failures.js";

const pages = z.array(z.object({ id: z.string(), hash: z.string() }));

/**
 * A head is the only mutable document of a repository. It names the pages that list a commit's files, so replacing the
 * head is what makes a push visible.
 */
const head = z.object({
  name: z.string(),
  /** Increases with each push. It must never restart, so a removed repository keeps a head without pages. */
  generation: z.number(),
  isRemoved: z.boolean(),
  commit: z.string(),
  /** The short ids of the commits just before `commit`. Heads from release 1.0.0 lack this field. */
  ancestors: z.array(z.string()).optional(),
  /** Both times are in milliseconds since the epoch. */
  committedAt: z.number(),
  pushedAt: z.number(),
  /** A hash of the remote's address. Together with `folder`, it matches a checkout to this repository. */
  origin: z.string().optional(),
  folder: z.string(),
  files: z.number(),
  bytes: z.number(),
  /** The embedder's name in the settings. */
  embedder: z.string().optional(),
  /** A remote model's id, and its vector for a fixed text in base64. Heads from release 1.0.0 lack this field. */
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
const mgetReply = z.object({
  docs: z.array(z.union([found, z.object({ found: z.literal(false) }), failure])),
});
const searchReply = z.object({
  _shards: shards,
  hits: z.object({ hits: z.array(z.object({ _source: head })) }),
});
const HITS_PER_SEARCH = 1000;

/** Reads the current heads of these repositories. Names that were never pushed are left out. */
export async function readHeads(
  cluster: Cluster,
  names: readonly string[],
): Promise<Map<string, VersionedHead>> {
  if (names.length === 0) return new Map();
  const { docs } = await cluster.call({
    path: `/${cluster.repos}/_mget`,
    body: { ids: names },
    reply: mgetReply,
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

/** Lists the heads by name, without removed repositories. */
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
      reply: searchReply,
      failureIn: failureOfShards,
    });
    for (const { _source } of hits.hits) heads.push(_source);
    if (hits.hits.length < HITS_PER_SEARCH) return heads;
  }
}

/**
 * Replaces a head by compare-and-swap. Returns false if the head is no longer `earlier`, which also happens when a
 * first attempt succeeded but its reply was lost.
 */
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

/** A push has replaced a head during a request, so the documents that the request needs are gone or soon will be. */
export class HeadMovedError extends Error {
  constructor(readonly repo: string) {
    super(`${repo} was pushed while it was being read.`);
  }
}

const MAX_ATTEMPTS = 10;

/** Restarts `read` when a push interferes, so that everything it reads of a repository comes from one commit. */
export async function withStableHeads<T>(cluster: Cluster, read: () => Promise<T>): Promise<T> {
  const generations = new Map<string, number | undefined>();
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof HeadMovedError)) throw error;
      const { repo } = error;
      const generation = (await readHeads(cluster, [repo])).get(repo)?.head.generation;
      if (generations.has(repo) && generations.get(repo) === generation)
        throw new RepobriefError(
          "team_failed",
          `The team index has lost files of ${repo}.`,
          "Push it again, with --force.",
        );
      if (attempt === MAX_ATTEMPTS)
        throw new RepobriefError(
          "workspace_unstable",
          error.message,
          "Try again when its pushes have settled.",
        );
      generations.set(repo, generation);
    }
  }
}
