import * as z from "zod";
import { SECRET_MODES } from "../secrets/guard.js";
import { isKnownEncoding } from "../text/decode.js";
import { TOKENIZER_NAMES } from "../tokens/names.js";
import { lazyRecord } from "./lazy-record.js";
import {
  DEFAULT_MODEL_SETTINGS,
  embeddingSchema,
  type ModelSettings,
  rerankingSchema,
} from "./model-settings.js";
import { FORMAT_NAMES } from "./names.js";
import { amount, budget, count, flag, list, model, oneOf, signed, weight } from "./values.js";

// Most commands read no settings file, so each section is built when it is first needed.

const selection = z.lazy(() =>
  z.object({
    patterns: list.describe("Patterns for the files to use when none are named, and for a task to search."),
    exclude: list.describe("Patterns, in gitignore syntax, for files to leave out unless named."),
    maxFiles: count.describe("The most files that a pack shows."),
    maxTokens: budget.describe("The token budget of a pack: a number, a tier or `none`."),
    useGitignore: flag.describe("Whether git's ignore rules apply."),
    useAiIgnore: flag.describe("Whether .aiignore files apply."),
  }),
);

const cache = z.lazy(() =>
  z.object({
    maxMemoryMB: amount.describe("The size of the memory cache, in megabytes."),
    maxDiskGB: amount.describe(
      "The size, in gigabytes, past which cached data that no index uses is evicted.",
    ),
    ttlSeconds: amount.describe("How long an entry stays in the memory cache, in seconds."),
  }),
);

const encoding = z
  .union([z.string(), z.int()], "expected the name of an encoding")
  .transform((name) => `${name}`.trim().toLowerCase())
  .refine(isKnownEncoding, "expected an encoding such as windows-1251, shift_jis or iso-8859-15");

const parsing = z.lazy(() =>
  z.object({
    languages: list.describe("The languages to parse, if not all. Other files are treated as plain text."),
    encodings: z
      .record(z.string(), encoding, "expected `pattern: encoding` lines")
      .describe("The encoding of files that are not UTF-8, by pattern in gitignore syntax."),
    fileTypes: z
      .record(z.string(), z.string("expected the name of a language"), "expected `pattern: language` lines")
      .describe("The language of files whose names do not tell it, by pattern in gitignore syntax."),
    maxWorkspaceFiles: count.describe("A workspace with more files than this is refused."),
    waitForMB: amount.describe(
      "A task waits for up to this many megabytes of source to be indexed. With more, it is answered from the likeliest files.",
    ),
  }),
);

const priorityWeights = z.lazy(() =>
  z.object({
    exported: weight.describe("Points for a symbol that is exported."),
    recent: weight.describe(
      "Points for a symbol whose file changed in the last hour. They fade over a week.",
    ),
    complex: weight.describe("Points for a symbol whose complexity is over 10."),
    referenced: weight.describe("The most points for being referred to, at 2 a reference."),
    hasTests: weight.describe("Points for a symbol that a test refers to."),
    documented: weight.describe("Points for a symbol with a comment or docstring."),
    entryPoint: weight.describe("Points for a symbol that an entry point defines or re-exports."),
  }),
);

const modifiers = z.lazy(() =>
  z.object({
    recent: weight.describe("The boost, in percent, for a file that changed in the last week."),
    sameFolder: weight.describe("The boost for a file in the folder of one that is named or open."),
    imported: weight.describe(
      "The boost for a file that imports one that is named or open, or is imported by it.",
    ),
    test: weight.describe("The boost for the test of a file that is named or open."),
    docs: weight.describe("The boost for the documentation of a file that is named or open."),
  }),
);

const signalWeight = z.union(
  [signed, z.tuple([signed, signed]).readonly()],
  "expected a number from -100 to 100, or a list of two",
);

/** One weight for all queries, or a pair of weights: the first for a question, and the second for a bug report. */
export type SignalWeight = z.output<typeof signalWeight>;

const ranking = z.lazy(() =>
  z.object({
    modifiers: modifiers.unwrap().partial(),
    weights: z
      .record(z.string(), signalWeight)
      .describe("Weights that replace the built-in ones, by signal name, from -100 to 100."),
    priorityWeights: priorityWeights.unwrap().partial(),
    workingSetBoost: weight.describe("Points for a symbol whose file is open or has just changed."),
    recencyDecay: weight.describe(
      "How fast the points for recency fade: 2 is twice as fast, and 0 is never.",
    ),
  }),
);

export type RankingSettings = Omit<z.output<typeof ranking>, "priorityWeights" | "modifiers"> & {
  modifiers: z.output<typeof modifiers>;
  priorityWeights: z.output<typeof priorityWeights>;
};

const SHARED_SECTIONS = {
  selection: () => selection.unwrap().partial().optional(),
  cache: () => cache.unwrap().partial().optional(),
  parsing: () => parsing.unwrap().partial().optional(),
  ranking: () => ranking.unwrap().partial().optional(),
};

/** `.ai/context.yaml`. It arrives with a clone, so it cannot set `unignore`, `usePrivacyFiles`, `output` or a model. */
export const workspaceSettingsSchema = z.object(lazyRecord(SHARED_SECTIONS));

export const userSettingsSchema = z.object(
  lazyRecord({
    ...SHARED_SECTIONS,
    selection: () =>
      selection
        .unwrap()
        .extend({
          unignore: list.describe("Patterns for ignored files to bring back."),
          usePrivacyFiles: flag.describe("Whether .cursorignore, .aiexclude and .codeiumignore files apply."),
        })
        .partial()
        .optional(),
    embedding: () => embeddingSchema.unwrap().partial().optional(),
    reranking: () => rerankingSchema.unwrap().partial().optional(),
    output: () =>
      z
        .object({
          format: oneOf(FORMAT_NAMES).describe("The format of a prompt."),
          model: model.describe("The model to count tokens for, such as `claude`."),
          tokenizer: oneOf(TOKENIZER_NAMES).describe("The tokenizer to count with, if no model is set."),
          secrets: oneOf(SECRET_MODES).describe("What to do with a possible secret."),
        })
        .partial()
        .optional(),
  }),
);

export type SettingsFile = z.output<typeof userSettingsSchema>;

export type Settings = {
  [Section in Exclude<keyof SettingsFile, keyof ModelSettings>]-?: Required<
    NonNullable<SettingsFile[Section]>
  >;
} & ModelSettings & {
    ranking: RankingSettings;
    /** The ignore rules that only the workspace's file turns off. The user's own ignore files must still apply. */
    turnedOffByWorkspace?: readonly ("useGitignore" | "useAiIgnore")[];
  };

export const DEFAULT_SETTINGS: Settings = {
  selection: {
    patterns: [],
    exclude: [],
    unignore: [],
    maxFiles: Number.POSITIVE_INFINITY,
    maxTokens: 32_000,
    useGitignore: true,
    useAiIgnore: true,
    usePrivacyFiles: true,
  },
  cache: { maxMemoryMB: 32, maxDiskGB: 1, ttlSeconds: 3600 },
  // An empty list means every language that has a grammar.
  parsing: { languages: [], encodings: {}, fileTypes: {}, maxWorkspaceFiles: 1_000_000, waitForMB: 8 },
  ranking: {
    modifiers: { recent: 20, sameFolder: 15, imported: 25, test: 30, docs: 20 },
    weights: {},
    priorityWeights: {
      exported: 20,
      recent: 15,
      complex: 10,
      referenced: 10,
      hasTests: 5,
      documented: 5,
      entryPoint: 25,
    },
    workingSetBoost: 20,
    recencyDecay: 1,
  },
  output: { format: "xml", model: "", tokenizer: "o200k_base", secrets: "redact" },
  ...DEFAULT_MODEL_SETTINGS,
};
