/** The ignore files of Cursor, Gemini and Windsurf. They can hide files but never include them. */
export const PRIVACY_FILES = [".cursorignore", ".aiexclude", ".codeiumignore"] as const;

/** Every file that says what a language model must not see. */
export const AI_RULE_FILES: readonly string[] = [".aiignore", ...PRIVACY_FILES];

/** Every file in a folder that affects the rules. */
export const RULE_FILES: readonly string[] = [...AI_RULE_FILES, ".gitignore", ".gitattributes"];
