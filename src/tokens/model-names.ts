import type { ModelFamily, TokenizerName } from "./names.js";

const CLAUDE = /\b(?:claude|opus|sonnet|haiku|fable)\b/;
/** The version can precede or follow the tier. A date or a context size such as 1m is not a minor version. */
const CLAUDE_VERSION = /\b(?:claude|opus|sonnet|haiku) (?:v )?(\d{1,2})\b(?: (\d{1,2})\b(?! [km]\b))?/;
const CLAUDE_TIER = /\b(?:opus|sonnet|haiku)\b/;
/** GPT-3.5, which Azure writes as 35, and GPT-4 before 4o and 4.1. */
const OLDER_GPT = /\bgpt (?:3 5|35|4(?! o\b| \d\b))\b/;
/** Not GPT-2, GPT-J or GPT-NeoX, which have other vocabularies. */
const GPT = /\bgpt(?:$| (?:[4-9]|\d\d|oss)\b)|\b(?:chatgpt|codex)\b/;
/** OpenAI's reasoning models, alone or after a provider. */
const O_SERIES = /(?:^|[/:.\s])o\d\b/i;

/**
 * Chooses the tokenizer for a family or model name, such as `claude`, `Opus 4.6`, `openai/gpt-4o` or
 * `us.anthropic.claude-sonnet-4-5-20250929-v1:0`. Returns undefined for an unknown family.
 */
export function tokenizerOfModel(model: string): TokenizerName | undefined {
  const name = wordsOf(model).join(" ");
  if (CLAUDE.test(name)) return isLegacyClaude(name) ? "claude_legacy" : "claude";
  if (/\bgemini\b/.test(name)) return "gemini";
  if (OLDER_GPT.test(name)) return "cl100k_base";
  return GPT.test(name) || O_SERIES.test(model) ? "o200k_base" : undefined;
}

/** A name without a clear version gets the current tokenizer, which counts higher. */
function isLegacyClaude(name: string): boolean {
  const [, major, minor] = CLAUDE_VERSION.exec(name) ?? [];
  if (major !== "4") return major === "3";
  // "Sonnet 4" is 4.0, while "Claude 4" may be any of that generation.
  return minor === undefined ? CLAUDE_TIER.test(name) : Number(minor) < 7;
}

/**
 * Infers the model family from an MCP client's name, such as `claude-code`, `codex-mcp-client` or
 * `gemini-cli-mcp-client`. Returns undefined for a client that can run any model, such as an editor.
 */
export function modelOfClient(client: string): ModelFamily | undefined {
  const words = wordsOf(client);
  if (words.includes("claude")) return "claude";
  if (words.includes("gemini")) return "gemini";
  return ["codex", "chatgpt", "openai"].some((word) => words.includes(word)) ? "gpt" : undefined;
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
}
