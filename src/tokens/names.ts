/** OpenAI's vocabularies are public, so their counts are exact. */
export const VOCABULARY_NAMES = ["o200k_base", "cl100k_base"] as const;
/** Counts that are fitted to a family of models, and err high. `claude_legacy` is Claude up to 4.6. */
export const FITTED_NAMES = ["claude", "claude_legacy", "gemini"] as const;
export const TOKENIZER_NAMES = [...VOCABULARY_NAMES, "estimate", ...FITTED_NAMES] as const;

export type VocabularyName = (typeof VOCABULARY_NAMES)[number];
export type FittedName = (typeof FITTED_NAMES)[number];
export type TokenizerName = (typeof TOKENIZER_NAMES)[number];

export const MODEL_FAMILIES = ["claude", "gemini", "gpt"] as const;

export type ModelFamily = (typeof MODEL_FAMILIES)[number];
