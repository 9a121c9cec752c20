import * as z from "zod";
import { getOrCreate } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import { DEFAULT_EMBEDDER } from "./names.js";
import { budget, count, flag } from "./values.js";

const DEFAULT_RERANKER = "local:cross-encoder/ms-marco-MiniLM-L6-v2";

function modelName(providers: readonly string[], others = ""): z.ZodString {
  const expected = `expected ${others}provider:model, where the provider is one of ${providers.join(", ")}`;
  return z
    .string(expected)
    .trim()
    .regex(new RegExp(`^(${providers.join("|")}):\\S[^\\0\\r\\n]*$${others && "|^off$"}`), expected);
}

const url = (): z.ZodURL =>
  z.url({ protocol: /^https?$/, error: "expected a URL that starts with http:// or https://" });
const prefix = z.string("expected text");
const isOff = (input: unknown): boolean => input === false || /^\s*off\s*$/i.test(String(input));

export const embeddingSchema = z.lazy(() =>
  z.object({
    // YAML 1.1 reads a bare `off` as false.
    embedder: z
      .preprocess(
        (input) => (isOff(input) ? "off" : input),
        modelName(["local", "gemini", "openai"], "off or "),
      )
      .describe("The embedding model, as `local:MODEL`, `openai:MODEL` or `gemini:MODEL`, or `off`."),
    url: url().optional().describe("The address of a remote embedder, if it is not the vendor's."),
    dimensions: count.optional().describe("The vector size to ask a remote embedder for."),
    maxTokens: budget.describe("The most tokens that one run sends to a remote embedder, or `none`."),
    queryPrefix: prefix.describe("Text to put before each query, for models such as E5 that expect it."),
    documentPrefix: prefix.describe("Text to put before each chunk, for the same models."),
  }),
);

export const rerankingSchema = z.lazy(() =>
  z.object({
    reranker: modelName(["local", "http"]).describe("The reranking model, as `local:MODEL` or `http:MODEL`."),
    url: url().optional().describe("The address of a remote reranker."),
    always: flag.describe("Whether to rerank even without `--rerank`."),
  }),
);

export type EmbeddingSettings = z.output<typeof embeddingSchema>;
export type RerankingSettings = z.output<typeof rerankingSchema>;

export interface ModelSettings {
  embedding: EmbeddingSettings;
  reranking: RerankingSettings;
}

export const DEFAULT_MODEL_SETTINGS: ModelSettings = {
  embedding: {
    embedder: DEFAULT_EMBEDDER,
    url: undefined,
    dimensions: undefined,
    maxTokens: 5_000_000,
    queryPrefix: "",
    documentPrefix: "",
  },
  reranking: { reranker: DEFAULT_RERANKER, url: undefined, always: false },
};

/**
 * Merges the model settings: the environment overrides the user's file, which overrides the defaults. A workspace
 * cannot set these.
 */
export function modelSettings(user: {
  embedding?: Partial<EmbeddingSettings>;
  reranking?: Partial<RerankingSettings>;
}): ModelSettings {
  const embedding = fromEnvironment(embeddingSchema, {
    embedder: "REPOBRIEF_EMBEDDER",
    url: "REPOBRIEF_EMBEDDER_URL",
    dimensions: "REPOBRIEF_EMBEDDER_DIMENSIONS",
    maxTokens: "REPOBRIEF_EMBEDDER_MAX_TOKENS",
  });
  const reranking = fromEnvironment(rerankingSchema, {
    reranker: "REPOBRIEF_RERANKER",
    url: "REPOBRIEF_RERANKER_URL",
  });
  // If the environment names another model, the file's URL, dimensions and prefixes do not apply to it. The token cap
  // does.
  const { embedder, maxTokens } = user.embedding ?? {};
  const isOther = embedder && embedding.embedder && embedder !== embedding.embedder;
  const kept = isOther ? maxTokens !== undefined && { maxTokens } : user.embedding;
  return {
    embedding: { ...DEFAULT_MODEL_SETTINGS.embedding, ...kept, ...embedding },
    reranking: { ...DEFAULT_MODEL_SETTINGS.reranking, ...user.reranking, ...reranking },
  };
}

/** Parsed variables are cached, because settings are loaded for each request and the variables seldom change. */
const parsedVariables = new Map<string, z.ZodSafeParseResult<unknown>>();

function fromEnvironment<Schema extends z.ZodObject>(
  schema: z.ZodLazy<Schema>,
  variables: Partial<Record<keyof z.output<Schema>, string>>,
): Partial<z.output<Schema>> {
  const names = new Map(Object.entries(variables) as [string, string][]);
  const given = [...names].flatMap(([key, name]) => {
    const value = process.env[name]?.trim();
    return value ? [[key, value]] : [];
  });
  if (given.length === 0) return {};
  const parse = (): z.ZodSafeParseResult<unknown> =>
    schema.unwrap().partial().safeParse(Object.fromEntries(given), { jitless: true });
  const result = getOrCreate(parsedVariables, JSON.stringify([variables, given]), parse);
  if (result.success) return result.data as Partial<z.output<Schema>>;
  const [issue] = result.error.issues;
  const message = `The variable ${names.get(String(issue?.path[0]))} is wrong: ${issue?.message}.`;
  throw new RepobriefError("invalid_settings", message, "Correct it, or unset it.");
}

/** `openai:nomic-embed-text:latest` gives `openai` and `nomic-embed-text:latest`. */
export function splitModelName(name: string): { provider: string; model: string } {
  const colon = name.indexOf(":");
  return { provider: name.slice(0, colon), model: name.slice(colon + 1) };
}
