/** The largest result that a client accepts. It truncates a larger one, or saves it to a file for the model to read. */
export interface ResultLimits {
  tokens: number;
  /** Some clients count characters and some bytes. A text has at least as many bytes as characters. */
  bytes: number;
}

/** Codex's token limit and Gemini CLI's character limit, which also apply to unknown clients. */
const USUAL: ResultLimits = { tokens: 10_000, bytes: 40_000 };

const BY_NAME: readonly [name: RegExp, limits: ResultLimits][] = [
  [/^claude[- ]code/i, { tokens: 25_000, bytes: 50_000 }],
  // This must not match Cursor, which calls itself cursor-vscode.
  [/^(visual studio code|code - oss|vs ?code|vscodium)/i, { tokens: 10_000, bytes: 8192 }],
];

export function limitsOf(client = ""): ResultLimits {
  return BY_NAME.find(([name]) => name.test(client))?.[1] ?? USUAL;
}
