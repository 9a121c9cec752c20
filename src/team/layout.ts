import * as z from "zod";
import { RepobriefError } from "../core/errors.js";
import type { Cluster } from "./cluster.js";

/**
 * The version of the mappings and of the stored outlines, postings, term ids and vectors. It is part of the indexes'
 * names, behind their aliases. `scripts/make-team-fixture.ts` records a test fixture for each format.
 */
export const FORMAT = 1;

/** The capabilities of the files index. */
export interface Layout {
  hasKnn: boolean;
  /** The models whose vectors have a k-NN field. */
  models: readonly string[];
}

const keyword = { type: "keyword", doc_values: false, ignore_above: 2048 };
const blob = { type: "binary", store: true };
const terms = { type: "text", analyzer: "counted", index_options: "freqs" };

interface IndexDefinition {
  /** The number of copies of each shard, if the cluster has that many nodes. */
  copies: number;
  settings: object;
  mappings: object;
}

const REPOS: IndexDefinition = {
  copies: 3,
  settings: { number_of_shards: 1 },
  mappings: {
    _meta: { format: FORMAT },
    dynamic: false,
    properties: {
      name: { type: "keyword" },
      commit: keyword,
      origin: keyword,
      isRemoved: { type: "boolean" },
    },
  },
};

function filesIndex(shards: number, hasKnn: boolean): IndexDefinition {
  return {
    copies: 2,
    settings: {
      number_of_shards: shards,
      // Terms are sent already analysed, as `id|count`, so that the cluster matches the same terms as the ranker.
      analysis: { analyzer: { counted: { tokenizer: "whitespace", filter: ["delimited_term_freq"] } } },
      ...(hasKnn && { knn: true }),
    },
    mappings: {
      _meta: { format: FORMAT, hasKnn },
      dynamic: "strict",
      // Only the blobs are ever read back. As stored fields they take no base64 and no JSON parsing.
      _source: { enabled: false },
      _routing: { required: true },
      properties: {
        ...{ id: { type: "keyword" }, repo: { type: "keyword" }, generation: { type: "long" } },
        ...{
          terms,
          pathTerms: terms,
          marks: keyword,
          role: keyword,
          types: keyword,
          folders: keyword,
          kinds: keyword,
        },
        ...{ postings: blob, outline: blob, vectors: blob, text: blob, page: blob },
        chunks: { type: "nested" },
      },
    },
  };
}

const failure = z.object({ error: z.object({ type: z.string(), reason: z.string() }) });
const done = z.object({ acknowledged: z.boolean() });
const mapping = z.object({
  mappings: z.object({
    _meta: z.object({ format: z.number(), hasKnn: z.boolean() }).partial().optional(),
    properties: z
      .object({ chunks: z.object({ properties: z.looseObject({}).optional() }).optional() })
      .optional(),
  }),
});

/** Returns undefined if nothing was ever pushed. */
export async function readLayout(cluster: Cluster, alias = cluster.files): Promise<Layout | undefined> {
  const reply = z.union([failure.transform(() => undefined), z.record(z.string(), mapping)]);
  const [found] = Object.values(
    (await cluster.call({ path: `/${alias}/_mapping`, reply, allows: [404] })) ?? {},
  );
  if (!found) return undefined;
  const { _meta: { format, hasKnn = false } = {}, properties } = found.mappings;
  if (format === FORMAT) return { hasKnn, models: Object.keys(properties?.chunks?.properties ?? {}) };
  const [message, hint] =
    format === undefined
      ? [`The index ${alias} was not made by repobrief.`, "Set REPOBRIEF_TEAM_INDEX to another name."]
      : [`The team index has format ${format}, and this repobrief knows ${FORMAT}.`, "Upgrade repobrief."];
  throw new RepobriefError("team_failed", message, hint);
}

/** Creates any missing index. The files index comes last, so a client that sees it can rely on both. */
export async function prepareLayout(cluster: Cluster): Promise<Layout> {
  const known = await readLayout(cluster);
  if (!(await readLayout(cluster, cluster.repos))) await create(cluster, cluster.repos, REPOS);
  if (known) return known;
  const { shards } = cluster.nodes.settings;
  // Trying k-NN first needs no permission to list the cluster's plugins.
  if (!(await create(cluster, cluster.files, filesIndex(shards, true))))
    await create(cluster, cluster.files, filesIndex(shards, false));
  const made = await readLayout(cluster);
  if (made) return made;
  const message = `The index ${cluster.files}-v${FORMAT} is there, but its alias ${cluster.files} is not.`;
  throw new RepobriefError("team_failed", message, "Add the alias, and push again.");
}

/** Creates an index. Returns false if that failed because the cluster lacks the k-NN plugin. */
async function create(cluster: Cluster, alias: string, index: IndexDefinition): Promise<boolean> {
  const { copies, mappings } = index;
  const settings = { ...index.settings, auto_expand_replicas: `0-${copies - 1}` };
  const body = { settings, mappings, aliases: { [alias]: {} } };
  const path = `/${alias}-v${FORMAT}`;
  const reply = await cluster.call({
    path,
    method: "PUT",
    body,
    reply: z.union([done, failure]),
    allows: [400],
  });
  // Another push may have created the index meanwhile.
  if (!("error" in reply) || reply.error.type === "resource_already_exists_exception") return true;
  if (reply.error.reason.includes("index.knn")) return false;
  // A zone-aware cluster requires the same number of copies in each zone. Its error gives the number of zones.
  const zones = Number(/multiple of total awareness attributes \[(\d+)\]/.exec(reply.error.reason)?.[1]);
  if (copies % zones > 0)
    return create(cluster, alias, { ...index, copies: Math.ceil(copies / zones) * zones });
  const message = `The cluster would not make the index ${alias}: ${cluster.quote(reply.error.reason)}.`;
  throw new RepobriefError(
    "team_failed",
    message,
    "The team index needs OpenSearch 2.10 or later, with room for its shards.",
  );
}

/** Each model has its own field, so that repositories can move to a new model one at a time. */
export async function addVectorField(cluster: Cluster, model: string, dimension: number): Promise<void> {
  const method = { name: "hnsw", engine: "lucene", space_type: "cosinesimil" };
  const field = { type: "knn_vector", dimension, data_type: "byte", method };
  const body = { properties: { chunks: { type: "nested", properties: { [model]: field } } } };
  await cluster.call({ path: `/${cluster.files}/_mapping`, method: "PUT", body, reply: done });
}
