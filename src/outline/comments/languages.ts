import { isGrammar } from "../grammar.js";
import { descriptorOf } from "../languages.js";

/** These languages have no grammar of their own, but have a lexer or embed scripts that a grammar reads. */
const WITHOUT_GRAMMAR = new Set(["c", "sql", "vue", "svelte"]);

/**
 * Whether a file's comments can be reliably distinguished from its strings, which a
 * regular expression cannot do.
 */
export function hasKnownComments(path: string, language?: string): boolean {
  const descriptor = descriptorOf(path, language);
  return descriptor !== undefined && (isGrammar(descriptor) || WITHOUT_GRAMMAR.has(descriptor.language));
}
