// These names are separate from the schemas, so that --help need not load those.

export const FORMAT_NAMES = ["xml", "markdown", "plain"] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

export const COMMENT_MODES = ["keep", "short", "drop"] as const;
export type CommentMode = (typeof COMMENT_MODES)[number];

export const RELATION_MODES = ["all", "symbols", "none"] as const;
export type RelationMode = (typeof RELATION_MODES)[number];

export const RETRIEVER_NAMES = ["keyword", "semantic", "graph", "local", "history"] as const;
export type RetrieverName = (typeof RETRIEVER_NAMES)[number];

export const PHASE_NAMES = ["specify", "design", "tasks", "implement"] as const;
export type PhaseName = (typeof PHASE_NAMES)[number];

/** The table of words that ships in the package. */
export const DEFAULT_EMBEDDER = "local:builtin";

export const WORKSPACE_SETTINGS_PATH = ".ai/context.yaml";

/** Marks a clone that `--remote` made. No repository can bring a file into `.git`. */
export const REMOTE_MARK = ".git/repobrief-remote";
