import { attributeLines } from "../../text/attribute-lines.js";
import { RuleList, type RulePlace } from "../../text/rule-list.js";

/** The names under which git-crypt, transcrypt, git-agecrypt, sops, Strongbox and home-made scripts are set up. */
const ENCRYPTING =
  /crypt|cipher|secre|secur|vault|sops|strongbox|openssl|gpg|pgp|(?<![a-z])(git)?(age|aes|enc)(?![a-z])/i;
const FILTER = /^[-!]?filter(=|$)/;
const MACRO = "[attr]";

/** For each attribute macro that sets a filter, whether that filter encrypts. */
export type FilterMacros = Map<string, boolean>;

/**
 * Turns the filter lines of an attributes file into rules, negating those whose filter does not encrypt.
 * `macros` holds the macros of the repository's other files, and this file's macros are added to it.
 */
export function parseEncryption(text: string, place: RulePlace, macros: FilterMacros = new Map()): RuleList {
  const lines = text.includes("filter") || macros.size > 0 ? attributeLines(text) : [];
  const encrypts = (settings: readonly string[]): boolean | undefined =>
    settings
      .map((setting) => (FILTER.test(setting) ? ENCRYPTING.test(setting) : macros.get(setting)))
      .findLast((each) => each !== undefined);
  for (const { pattern, settings } of lines) {
    const meaning = pattern.startsWith(MACRO) ? encrypts(settings) : undefined;
    if (meaning !== undefined) macros.set(pattern.slice(MACRO.length), meaning);
  }
  const rules = lines.map(({ pattern, settings }) => {
    const isEncrypted = pattern.startsWith(MACRO) ? undefined : encrypts(settings);
    return isEncrypted === undefined ? "" : (isEncrypted ? "" : "!") + pattern;
  });
  return new RuleList(rules, { ...place, isFile: true });
}
